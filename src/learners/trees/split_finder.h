#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "base/buffer.h"
#include "base/random.h"
#include "base/thread_pool.h"
#include "learners/trees/column_plan.h"
#include "learners/trees/histograms.h"
#include "learners/trees/kernels/gradient.h"
#include "learners/trees/kernels/objective.h"
#include "learners/trees/kernels/row_search.h"
#include "learners/trees/training_bins.h"
#include "learners/trees/tree_params.h"
#include "learners/trees/work.h"

namespace priorfit {

struct Leaf;

/// Everything that one tree is grown from.
struct TreeJob {
  const TrainingBins* data = nullptr;
  const TreeParams* params = nullptr;
  std::span<const uint32_t> rows;
  const Gradient* gradients = nullptr;  ///< By row.
  Gradient total = 0;                   ///< Over `rows`.
  Magnitudes units;                     ///< Integer units per real one.
  double shrinkage = 1;
  Random* random = nullptr;
  ThreadPool* pool = nullptr;
  BoostingWork* work = nullptr;
  /// Makes it a forest's tree, whose every leaf draws its own columns from those that vary in it.
  /// Before a search, this writes the leaf's gradients and total. It returns the factor that makes
  /// their gains comparable with other leaves', or zero if the leaf is pure.
  std::function<float(Leaf&)> recode;
};

struct Leaf {
  uint16_t number = 0;
  uint16_t depth = 0;
  std::span<uint32_t> rows;
  Gradient total = 0;
  Penalty penalty;  ///< That of the split that made it.
  Gradient* histogram = nullptr;

  // Its best split.
  float gain = 0;  ///< Zero if it has none.
  SplitChoice split;
  bool by_set = false;
  BinSet set;
};

/// Finds each leaf's best split by the cheapest search that suits it.
class SplitFinder {
 public:
  void begin_tree(const TreeJob& job);

  Penalty penalty(bool by_set) const { return by_set ? set_penalty_ : penalty_; }

  void search_root(Leaf& root);
  /// `left` still has the number and histogram of their parent.
  void search_children(Leaf& left, Leaf& right);

 private:
  bool may_split(const Leaf& leaf) const;
  bool scans_histogram(const Leaf& leaf) const;
  std::span<const HistogramColumn> histogram_columns(const Leaf& leaf) const;
  RowSet row_set(const Leaf& leaf) const;
  SplitRules rules_for(const Leaf& leaf) const;
  uint8_t* offered_tests(const Leaf& leaf) const;

  void build_histogram(Leaf& leaf, std::span<const HistogramColumn> columns, Gradient* parent);
  void search(Leaf& leaf);
  void search_alone(Leaf& leaf);
  void draw_tests_within(const Leaf& leaf, const LaneTests& tests);
  SplitChoice search_histogram(const Leaf& leaf, const SplitRules& rules);
  SplitChoice search_random_tests(const Leaf& leaf, const SplitRules& rules);
  void search_levels(Leaf& leaf, SplitRules rules);

  TreeJob job_;
  Penalty penalty_;
  Penalty set_penalty_;
  float smoothing_ = 0;
  float min_gain_ = 0;
  double min_hessian_ = 0;
  ColumnPlan plan_;
  Histograms histograms_;
  Buffer<uint8_t> offered_;  ///< With `extra_trees`: each leaf's own `ColumnLanes::tests`.
  std::vector<uint8_t> least_, most_;  ///< A forest's leaf's range of bins in each column.
  Buffer<int32_t> lanes_;              ///< The random tests, then each share's sums.
};

}  // namespace priorfit
