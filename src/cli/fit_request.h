#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <string>

#include "io/result_csv.h"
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
  std::string from;
  std::string oof;
  FitOptions options;
  std::optional<TuneOptions> tuning;  ///< There for `tune`.
  ReadOptions read;
  CsvOptions csv;
  bool json = false;
  bool dry_run = false;
};

void add_fit_options(CLI::App& command, FitRequest& request);

}  // namespace priorfit::cli
