#include "model/tree_walker.h"

#include <algorithm>
#include <array>
#include <utility>

namespace priorfit {
namespace {

constexpr size_t kGroup = 8;

}  // namespace

TreeWalker::TreeWalker(const Trees& trees)
    : trees_(trees.size()),
      group_depths_(divide_up(trees_, kGroup)),
      nodes_(2 * trees.leaves() - trees.size()),
      values_(nodes_.size()),
      set_of_(trees.sets().empty() ? 0 : nodes_.size()),
      right_sets_(1) {
  std::vector<uint32_t> node_of_leaf;
  std::vector<uint32_t> depth_of_leaf;
  uint32_t next = 0;
  for (size_t t = 0; t < trees.size(); ++t) {
    const TreeView tree = trees[t];
    roots_.push_back(next);
    node_of_leaf.assign(1, next++);
    depth_of_leaf.assign(1, 0);
    for (const TreeSplit& split : tree.splits) {
      const uint32_t node = node_of_leaf[split.leaf];
      nodes_[node].column = split.column;
      nodes_[node].left = next;
      if (split.set == 0) {
        nodes_[node].range = split.range;
      } else {
        set_of_[node] = static_cast<uint32_t>(right_sets_.size());
        for (uint8_t& byte : right_sets_.emplace_back(tree.sets[split.set - 1]).bytes) {
          byte ^= 0xffU;
        }
      }
      node_of_leaf[split.leaf] = next++;
      node_of_leaf.push_back(next++);
      depth_of_leaf.push_back(++depth_of_leaf[split.leaf]);
    }
    group_depths_[t / kGroup] =
        std::max(group_depths_[t / kGroup], std::ranges::max(depth_of_leaf));
    for (size_t leaf = 0; leaf < node_of_leaf.size(); ++leaf) {
      nodes_[node_of_leaf[leaf]].left = node_of_leaf[leaf];
      values_[node_of_leaf[leaf]] = tree.values[leaf];
    }
  }
  roots_.resize(round_up(trees_, kGroup));
}

template <bool kSets>
void TreeWalker::walk(const uint8_t* bins, std::span<float> scores) const {
  const Node* nodes = nodes_.data();
  size_t output = 0;
  for (size_t first = 0; first < trees_; first += kGroup) {
    std::array<size_t, kGroup> at{};
    std::copy_n(&roots_[first], kGroup, at.begin());
    // Children come after their parent, so the positions' sum rises until every walk has ended.
    size_t sum = 0;
    for (size_t levels = group_depths_[first / kGroup]; levels > 0; --levels) {
      const size_t sum_before = std::exchange(sum, 0);
      HWY_UNROLL(8)
      for (size_t& index : at) {
        const Node& node = nodes[index];
        const uint8_t bin = bins[node.column];
        const bool in_right_set = kSets && right_sets_[set_of_[index]].contains(bin);
        index = size_t{node.left} + (node.range.contains(bin) ? 0 : 1) + (in_right_set ? 1 : 0);
        sum += index;
      }
      if (sum == sum_before) break;
    }
    for (size_t i = 0; i < std::min(kGroup, trees_ - first); ++i) {
      scores[output] += values_[at[i]];
      if (++output == scores.size()) output = 0;
    }
  }
}

void TreeWalker::add_scores(const uint8_t* bins, std::span<float> scores) const {
  if (set_of_.empty()) {
    walk<false>(bins, scores);
  } else {
    walk<true>(bins, scores);
  }
}

}  // namespace priorfit
