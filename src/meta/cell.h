#pragma once

#include <cstdint>
#include <string>

#include "meta/task.h"
#include "priorfit/config.h"
#include "table/splits.h"

namespace priorfit::meta {

/// One config, fitted on one task.
struct Cell {
  Matrix validation;  ///< Predictions; none if it failed.
  Matrix test;
  double work = 0;
  std::string error;
};

/// Runs one trial to its end on this thread. Throws InputError on a bad config.
Cell fit_cell(const Dataset& data, const Split& split, const Matrix& test_features,
              const Config& config, uint64_t seed);

/// The same on the task's own split. Learners never see its test rows.
Cell fit_cell(const MetaTask& task, const Config& config, uint64_t seed);

}  // namespace priorfit::meta
