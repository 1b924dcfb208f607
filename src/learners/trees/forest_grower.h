#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "learners/trees/fold_source.h"
#include "learners/trees/grower.h"

namespace priorfit {

struct ForestParams {
  TreeParams tree;
  size_t trees = 0;
  bool bootstrap = false;
};

/// Grows the independent trees of a random forest on the booster's grower. It keeps its memory from
/// tree to tree, and no other state.
///
/// The grower splits on one number per row. For a regression or two classes, that gives the usual
/// criterion. With more, each leaf draws a sign for each class, and splits on that: on average, the
/// gain is Gini's.
class ForestGrower {
 public:
  /// A classifier's leaves are the classes' shares, in `grown.leaves`.
  void add_tree(const FoldData& data, const ForestParams& params, uint64_t seed, ThreadPool& pool,
                FoldTrees& grown, BoostingWork& work);

 private:
  void draw_rows(const FoldData& data, bool bootstrap, Random& random);
  /// Sums the leaf's weights by class, and returns how many classes it has.
  size_t tally_classes(const Leaf& leaf);
  float code_classes(Leaf& leaf, Random& random);
  float code_values(Leaf& leaf);
  float mean_of(const Leaf& leaf) const;
  float store_shares(const Leaf& leaf, LeafTable& table);

  TreeGrower grower_;
  const float* targets_ = nullptr;
  std::vector<uint32_t> rows_;
  std::vector<int32_t> weights_;  ///< By row, in the units of `Gradient`.
  std::vector<Gradient> gradients_;
  std::vector<int32_t> by_class_;
  std::vector<float> values_;
};

}  // namespace priorfit
