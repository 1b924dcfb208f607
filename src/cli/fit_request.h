#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <string>

#include "priorfit/fit.h"
#include "priorfit/io.h"
#include "priorfit/tune.h"

namespace priorfit::cli {

/// The command line of `fit` or `tune`. An empty path was not given.
struct FitRequest {
  std::string table;
  std::string out = "model.pfit";
  std::string test;
  std::string predictions;
  std::string validation;
  std::string portfolio;
  FitOptions options;
  std::optional<TuneOptions> tuning;  ///< There for `tune`.
  ReadOptions read;
  bool json = false;
  bool verbatim = false;
};

void add_fit_options(CLI::App& command, FitRequest& request);

}  // namespace priorfit::cli
