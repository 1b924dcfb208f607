#pragma once

#include <cstddef>

#include "learners/neural/worker.h"
#include "model/neural/plan.h"

namespace priorfit::nn {

struct OptimizerOptions {
  double learning_rate = 0;
  /// If not zero, Muon (Jordan et al. 2024) updates every matrix but the head's.
  double muon_learning_rate = 0;
  double weight_decay = 0;
  double max_gradient_norm = 0;  ///< Zero for no limit.
};

/// Whether Muon updates `slot`.
bool uses_muon(const Plan& plan, const Slot& slot, const OptimizerOptions& options);

/// AdamW as PyTorch has it, and Muon.
class Optimizer {
 public:
  /// Muon multiplies in `precision`.
  Optimizer(const Plan& plan, const OptimizerOptions& options, Precision precision, Worker& worker);

  /// Updates `weights` and their matrices in `operands`, at `pace` times the learning rates. If
  /// `gradient` is not finite, it changes nothing and returns false.
  bool step(const Tensor& weights, const Tensor& operands, const Tensor& gradient, double pace,
            Worker& worker);

 private:
  const Plan* plan_;
  OptimizerOptions options_;
  Precision precision_;
  Storage first_storage_, second_storage_;
  Tensor first_moments_, second_moments_;
  size_t steps_ = 0;
};

}  // namespace priorfit::nn
