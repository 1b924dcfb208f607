#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/stop_signal.h"
#include "learners/neural/checkpoint.h"
#include "learners/neural/config.h"
#include "learners/neural/trainer.h"

namespace priorfit::nn {

/// One config's networks on all folds. They train in step and stop at one epoch, chosen on their
/// pooled loss, as the booster's folds do.
class Bag {
 public:
  Bag(NetworkConfig config, const TrainingData& data, Crew& crew, uint64_t seed);
  Bag(const Bag&) = delete;
  Bag& operator=(const Bag&) = delete;
  ~Bag() = default;

  /// Trains for about `work`, but not past the end of an epoch, where it validates.
  void advance(double work, const StopSignal& stop);
  /// Makes a checkpoint now, if there has been training since the last.
  void validate(const StopSignal& stop);

  const NetworkConfig& config() const { return config_; }
  size_t epochs() const { return epochs_; }
  bool finished() const { return finished_; }
  bool diverged() const { return diverged_; }
  size_t dropped_members() const { return dropped_members_; }
  /// Null before the first validation.
  const CheckpointPtr& latest() const { return latest_; }
  const CheckpointPtr& best() const { return best_; }

  double work() const { return work_; }
  double validation_work() const;
  /// The work for the deployed folds to predict one row of a batch.
  double row_work() const;
  size_t bytes() const;

 private:
  void start_trainers();
  void train(double work, const StopSignal& stop);
  bool validate_fold(size_t fold, const StopSignal& stop, Checkpoint::FoldState& state) const;

  NetworkConfig config_;
  const TrainingData* data_;
  Crew* crew_;
  uint64_t seed_;
  std::shared_ptr<const Plan> plan_;
  std::vector<double> step_work_;                   ///< By fold.
  std::vector<std::unique_ptr<Trainer>> trainers_;  ///< Only while it trains.
  size_t epochs_ = 0;
  double epoch_share_ = 0;  ///< How much of the next epoch is done.
  bool validated_ = true;
  bool finished_ = false;
  bool diverged_ = false;
  size_t dropped_members_ = 0;
  CheckpointPtr latest_, best_;
  double work_ = 0;
};

}  // namespace priorfit::nn
