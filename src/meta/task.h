#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "base/random.h"
#include "table/dataset.h"

namespace priorfit::meta {

/// An encoded table with fixed training, validation and test rows: one row of a grid.
struct MetaTask {
  Task kind = Task::kRegression;
  Matrix features;
  std::vector<size_t> levels;  ///< By column: zero unless it holds category codes.
  std::vector<double> target;  ///< Values, or classes counted from zero.
  Rows training, validation, test;

  /// Zero for a regression.
  size_t classes() const;
};

/// The given rows, as learners take them. The first `training_rows` may shape a fit.
Dataset dataset_of(const MetaTask& task, std::span<const uint32_t> rows, size_t training_rows);

/// Removes a random fifth of each class from `rows`, and returns it. Both come back sorted.
Rows hold_out_fifth(const MetaTask& task, Rows& rows, Random& random);

/// Types and encodes two tables as a fit would, and validates on a fifth of the first. Throws
/// InputError.
MetaTask task_from_tables(const Table& train, const Table& test, FitOptions options);

}  // namespace priorfit::meta
