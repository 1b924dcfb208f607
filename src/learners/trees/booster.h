#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/buffer.h"
#include "base/random.h"
#include "base/simd.h"
#include "base/stop_signal.h"
#include "base/thread_pool.h"
#include "learners/trees/fold_data.h"
#include "learners/trees/grower.h"
#include "learners/trees/tree_params.h"
#include "learners/trees/work.h"
#include "model/trees.h"

namespace priorfit {

/// The hyperparameters of boosting, with LightGBM's names. gbdt_space.cpp describes them.
struct BoosterParams {
  TreeParams tree;
  double learning_rate = 0;
  double bagging_fraction = 0;
  size_t bagging_freq = 0;
  bool standardize_target = false;
  bool linear_tree = false;
  double linear_lambda = 0;
};

/// Memory that a booster needs only during a round. There is one per thread, not one per fold.
struct BoosterScratch {
  TreeGrower grower;
  Buffer<uint32_t> bag;
  Buffer<float> bag_weights;
  Buffer<float> probabilities;
  Buffer<Gradient> gradients;
  std::vector<Magnitudes> chunk_magnitudes;
  std::vector<Gradient> chunk_totals;
  std::vector<double> chunk_losses;
  std::vector<float> entries;
};

/// Gradient boosting on one fold, a round at a time. Its trees do not depend on the thread count.
class Booster {
 public:
  Booster(const FoldData& data, const BoosterParams& params, uint64_t seed, ThreadPool& pool);

  /// Adds one tree per score. If `stop` cuts the round short, returns false, and the next
  /// call completes it.
  bool add_round(BoosterScratch& scratch, const StopSignal& stop);

  /// After each round, the weighted sum of the validation rows' losses.
  const std::vector<double>& losses() const { return losses_; }
  const FoldData& data() const { return *data_; }
  const Trees& trees() const { return trees_; }
  const LeafTable& leaves() const { return leaves_; }
  const BoostingWork& work() const { return work_; }

 private:
  std::span<const uint32_t> draw_rows(BoosterScratch& scratch);
  void add_tree_for(size_t score, std::span<const uint32_t> rows, BoosterScratch& scratch);
  double validation_loss(BoosterScratch& scratch) const;

  const FoldData* data_;
  BoosterParams params_;
  ThreadPool* pool_;
  Random random_;
  uint32_t bag_seed_ = 0;
  AlignedVector<float> training_scores_;
  AlignedVector<float> validation_scores_;
  Trees trees_;
  LeafTable leaves_;
  std::vector<double> losses_;
  BoostingWork work_;
};

}  // namespace priorfit
