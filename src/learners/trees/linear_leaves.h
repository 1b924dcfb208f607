#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "learners/trees/fold_data.h"
#include "learners/trees/split_finder.h"
#include "model/leaf_table.h"

namespace priorfit {

/// LightGBM's `linear_tree`: each leaf takes one Newton step on a linear model of the numbers that
/// are split on above it, with `penalty` on the slopes. A leaf with too few complete rows stays
/// constant. Appends the leaves to `table`, and returns their positions there.
std::vector<float> fit_linear_leaves(TreeView tree, std::span<const Leaf> leaves,
                                     const TreeJob& job, const FoldData& data, double penalty,
                                     LeafTable& table);

}  // namespace priorfit
