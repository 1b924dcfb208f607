#pragma once

#include <cstdint>
#include <vector>

#include "priorfit/fit.h"
#include "table/dataset.h"

namespace priorfit::compare {

/// A table as `fit` would type it, with each usable row dealt to a fold.
struct Outline {
  Dataset data;
  std::vector<int> folds;  ///< By row of `data`.
  /// The same for tables that differ only in the order and names of their columns and rows, or in
  /// the spelling of their cells.
  uint64_t content = 0;
};

/// Into `options.folds` folds, or none if that is not set. Throws InputError.
Outline outline(const Table& table, const FitOptions& options, const WarningSink& warn);

}  // namespace priorfit::compare
