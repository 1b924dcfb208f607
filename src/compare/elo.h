#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"

namespace priorfit::compare {

struct Rating {
  double elo = 0;
  double low = 0;  ///< Of a 95% interval, from resampling the tables.
  double high = 0;
};

/// Bradley-Terry ratings, as in TabArena, with `anchor` at 1,000. Each table has a row of losses
/// for each of its folds, on which every pair plays once; all tables weigh the same.
std::vector<Rating> rate(std::span<const Matrix> tables, size_t anchor, uint64_t seed = 0);

}  // namespace priorfit::compare
