#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "base/matrix.h"
#include "base/thread_pool.h"
#include "learners/neural/training_data.h"
#include "model/graph.h"
#include "model/neural/weights.h"

namespace priorfit::nn {

/// One config's networks on all folds, at one moment of their training.
struct Checkpoint {
  struct FoldState {
    std::optional<Weights> weights;  ///< If the fold is deployed.
    Matrix predictions;              ///< For its validation rows.
    std::vector<Matrix> by_member;   ///< The same for each member, if they may be pruned.
  };

  std::vector<FoldState> folds;
  Precision precision = Precision::kFloat32;
  size_t epochs = 0;
  Matrix predictions;  ///< The folds', end to end.
  double loss = 0;

  /// Sets `predictions` and `loss` from the folds.
  void score(const TrainingData& data);
  /// With at most `members` in each fold, chosen greedily on its validation rows. A fold that has
  /// none keeps its first.
  Checkpoint pruned(size_t members, const TrainingData& data, ThreadPool& pool) const;
  /// The average of the deployed folds' networks.
  StagePtr deploy(const TrainingData& data) const;
  /// The work for that to predict one row of a batch.
  double row_work() const;
};

using CheckpointPtr = std::shared_ptr<const Checkpoint>;

}  // namespace priorfit::nn
