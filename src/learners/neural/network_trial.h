#pragma once

#include <cstdint>

#include "learners/neural/bag.h"
#include "learners/neural/epoch_trial.h"

namespace priorfit::nn {

/// One network, or one ensemble that trains as a whole, on every fold.
class NetworkTrial final : public EpochTrial {
 public:
  NetworkTrial(NetworkConfig config, const TrainingData& data, Crew& crew, uint64_t seed);

  bool has_model() const override { return bag_.best() != nullptr; }
  double work() const override { return bag_.work(); }
  double row_work() const override { return bag_.row_work(); }

 private:
  void advance(double work, const StopSignal& stop) override { bag_.advance(work, stop); }
  void close(const StopSignal& stop) override { bag_.validate(stop); }
  double closing_work() const override;
  bool training_over() const override { return bag_.finished() || bag_.diverged(); }
  Snapshot best() const override;

  const TrainingData* data_;
  ThreadPool* pool_;
  Bag bag_;
};

}  // namespace priorfit::nn
