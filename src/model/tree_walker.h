#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/trees.h"

namespace priorfit {

/// Trees laid out for a single row. It walks several trees in step and without branches, so the
/// processor overlaps their loads and mispredicts once per group rather than once per level.
class TreeWalker {
 public:
  explicit TreeWalker(const Trees& trees);

  /// Adds tree t's value to `scores[t % scores.size()]`, in the order of the trees.
  void add_scores(const uint8_t* bins, std::span<float> scores) const;

 private:
  /// Children are adjacent, left first. A leaf is its own left child, with a test that all pass.
  struct Node {
    uint16_t column = 0;
    BinRange range{.low = 0, .span = 255};
    uint32_t left = 0;
  };

  template <bool kSets>
  void walk(const uint8_t* bins, std::span<float> scores) const;

  size_t trees_;
  std::vector<uint32_t> group_depths_;  ///< Of the deepest tree in each group.
  std::vector<uint32_t> roots_;
  std::vector<Node> nodes_;
  std::vector<float> values_;       ///< By node.
  std::vector<uint32_t> set_of_;    ///< By node; empty if no tree has sets.
  std::vector<BinSet> right_sets_;  ///< The bins that go right. The first is empty.
};

}  // namespace priorfit
