#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "learners/trees/kernels/partition.h"
#include "learners/trees/split_finder.h"
#include "model/trees.h"

namespace priorfit {

/// Grows trees best leaf first. It keeps its memory from tree to tree, and no other state.
class TreeGrower {
 public:
  /// The view lasts until the next call.
  TreeView grow(const TreeJob& job);
  /// That tree's, in order.
  std::span<const Leaf> leaves() const { return leaves_; }

 private:
  void enqueue(const Leaf& leaf);
  /// Splits `leaf` into itself and a new last leaf.
  void split(Leaf& leaf, const TreeJob& job);
  /// Puts the rows that pass first, and returns how many they are.
  size_t partition(std::span<uint32_t> rows, const ColumnTest& test, ThreadPool& pool);

  SplitFinder finder_;
  std::vector<Leaf> leaves_;
  std::vector<std::pair<float, uint16_t>> queue_;  ///< A heap of gains and their leaves.
  std::vector<uint32_t> rows_;                     ///< Each leaf owns a stretch.
  std::vector<uint32_t> right_rows_;
  std::vector<size_t> passed_;  ///< By share of a partition.
  std::vector<TreeSplit> splits_;
  std::vector<float> values_;
  std::vector<BinSet> sets_;
};

}  // namespace priorfit
