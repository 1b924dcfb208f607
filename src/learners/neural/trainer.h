#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/stop_signal.h"
#include "learners/neural/batch_stream.h"
#include "learners/neural/config.h"
#include "learners/neural/optimizer.h"
#include "learners/neural/training_data.h"
#include "learners/neural/worker.h"
#include "model/neural/weights.h"

namespace priorfit::nn {

/// One network's training on one fold. What it points to must outlive it.
struct Job {
  const NetworkConfig* config;
  const TrainingData* data;
  size_t fold = 0;

  uint64_t seed = 0;
  Crew* crew;
};

class Trainer {
 public:
  Trainer(const Job& job, const Weights& start);

  size_t steps() const { return steps_; }
  size_t steps_per_epoch() const { return steps_per_epoch_; }
  /// Members that diverged alone. The others train on without them, with a fresh optimiser.
  size_t dropped_members() const { return dropped_members_; }
  /// Whether the whole network did. It then takes no more steps.
  bool diverged() const { return diverged_; }

  void train_until(size_t steps, const StopSignal& stop);

  /// The weights to predict with: the running average, if there is one.
  Weights weights() const;
  /// Hands `sink` each member's predictions for `rows` under those weights; the last ones may run
  /// past the end of `rows`. Threads call it at once, for different rows. It returns false if
  /// `stop` came first.
  bool predict(const Rows& rows, const StopSignal& stop, const MemberSink& sink) const;

 private:
  /// All that depends on which members there are.
  struct State {
    State(const Job& job, const Weights& start, Worker& worker);

    std::shared_ptr<const Plan> plan;
    Storage weight_storage, operand_storage, average_storage;
    Tensor weights;
    Tensor operands;  ///< Their matrices, in the precision of products.
    Tensor average;
    size_t averaged = 0;  ///< Steps.
    Optimizer optimizer;
    BatchStream batches;
  };

  void step(Worker& worker);
  double pace() const;
  void drop_diverged_members(const Tensor& gradient, Worker& worker);

  Job job_;
  std::unique_ptr<State> state_;
  size_t steps_per_epoch_;
  size_t shards_;
  size_t steps_ = 0;
  size_t dropped_members_ = 0;
  bool diverged_ = false;
};

}  // namespace priorfit::nn
