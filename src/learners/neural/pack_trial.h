#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "learners/neural/bag.h"
#include "learners/neural/epoch_trial.h"

namespace priorfit::nn {

struct PackConfig {
  std::vector<NetworkConfig> members;
  size_t ensemble_size = 0;
  size_t ensemble_patience = 0;
};

/// TabPack: differently configured networks, and a greedy ensemble of their checkpoints that is
/// chosen again after every epoch. Members meet only there, so a CPU trains them one by one, each
/// with its weights in the cache.
class PackTrial final : public EpochTrial {
 public:
  PackTrial(const PackConfig& config, const TrainingData& data, Crew& crew, uint64_t seed);

  bool has_model() const override { return !ensemble_.empty(); }
  double work() const override;
  double row_work() const override;

 private:
  void advance(double work, const StopSignal& stop) override;
  void close(const StopSignal& stop) override;
  double closing_work() const override;
  bool training_over() const override;
  Snapshot best() const override;

  /// The next few members that have yet to finish this epoch.
  std::vector<Bag*> next_members() const;
  void select(const StopSignal& stop);

  const TrainingData* data_;
  ThreadPool* pool_;
  size_t ensemble_size_;
  size_t patience_;
  std::vector<std::unique_ptr<Bag>> members_;
  size_t epochs_ = 0;

  std::vector<CheckpointPtr> ensemble_;
  Matrix predictions_;
  double loss_ = 0;
  size_t best_epochs_ = 0;

  double selection_work_ = 0;
};

}  // namespace priorfit::nn
