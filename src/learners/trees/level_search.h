#pragma once

#include <cstddef>
#include <span>

#include "base/random.h"
#include "learners/trees/kernels/gradient.h"
#include "learners/trees/tree_params.h"
#include "model/trees.h"

namespace priorfit {

/// The terms of a search among a category's many levels, in the units of `Gradient`.
struct LevelRules {
  SplitRules split;  ///< Its penalty includes `cat_l2`.
  float smoothing = 0;
  size_t rows = 0;
  const TreeParams* params = nullptr;
};

struct LevelChoice {
  float score = 0;  ///< Zero if no split beat the rules' score.
  Gradient left = 0;
  BinSet set;
};

/// LightGBM's search: order the levels by their mean gradient, and grow the left set from either
/// end. Bin 0 always goes right. With `extra_trees`, `random` picks the one size that is tried.
LevelChoice best_level_set(std::span<const Gradient> levels, const LevelRules& rules,
                           Random& random);

}  // namespace priorfit
