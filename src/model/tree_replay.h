#pragma once

#include <cstddef>

#include "model/binning.h"
#include "model/trees.h"

namespace priorfit {

/// Adds a tree's value to `scores[row]` for the rows from `begin` to `end`.
///
/// No row walks the tree. A vector holds the leaf numbers of up to 64 rows, and every split is
/// replayed on it in the order in which the tree grew: four instructions, with no branch or gather.
/// `begin` is a multiple of kVectorBytes, and `scores` extends to the next one after `end`.
void add_tree(TreeView tree, const BinColumns& bins, size_t begin, size_t end, float* scores);

}  // namespace priorfit
