#include "learners/neural/optimizer.h"

#include <algorithm>
#include <cmath>

namespace priorfit::nn {
namespace {

/// As in the papers: biases, linear embeddings and periodic frequencies are exempt.
bool decays(const Plan& plan, const Slot& slot) {
  using enum Slot::Role;
  if (slot.role == kFrequencies || slot.role == kSlopes) {
    return plan.architecture.embedding.kind == Embedding::Kind::kCosine;
  }
  return slot.role != kBias && slot.role != kShift && slot.role != kPhases &&
         slot.role != kIntercepts;
}

/// Brings every singular value of `x` near 1, by five Newton-Schulz steps on its shorter side.
void orthogonalize(const Tensor& x, Precision precision, Worker& worker) {
  constexpr int kSteps = 5;
  constexpr float kLinear = 3.4445F;
  constexpr float kCubic = -4.7750F;
  constexpr float kQuintic = 2.0315F;
  Device& device = *worker.device;
  const bool tall = x.rows > x.stride();
  const size_t side = std::min(x.rows, x.stride());
  const Tensor square{.rows = side, .columns = side};
  const Tensor operand = worker.hold(worker.temporaries[1], x.shape(precision));
  const Tensor change = worker.hold(worker.temporaries[2], x.shape());
  const Tensor gram = worker.hold(worker.temporaries[3], square);
  const Tensor squared = worker.hold(worker.temporaries[4], square);
  const Tensor factor = worker.hold(worker.temporaries[5], square.shape(precision));
  const auto unit = static_cast<float>(1 / (std::sqrt(device.sum_squares(x)) + 1e-7));
  device.combine({.x_factor = unit, .x = x, .out = x});
  for (int step = 0; step < kSteps; ++step) {
    device.combine({.x = x, .out = operand});
    device.multiply(
        {.a = operand, .b = operand, .out = gram, .transpose_a = tall, .transpose_b = !tall});
    device.combine({.x = gram, .out = factor});
    device.multiply({.a = factor, .b = factor, .out = squared});
    device.combine(
        {.x_factor = kCubic, .x = gram, .y_factor = kQuintic, .y = squared, .out = factor});
    device.multiply({.a = tall ? operand : factor, .b = tall ? factor : operand, .out = change});
    device.combine({.x_factor = kLinear, .x = x, .y_factor = 1, .y = change, .out = x});
  }
}

struct MuonStep {
  Tensor weights, gradient, momentum;
  float gradient_factor;
  float retained;
  float step_size;
};

void muon(const MuonStep& step, Precision precision, Worker& worker) {
  constexpr float kMomentum = 0.95F;
  for (size_t member = 0; member < step.weights.members; ++member) {
    const Tensor weights = step.weights.slice({.first = member});
    const Tensor momentum = step.momentum.slice({.first = member});
    const Tensor direction = worker.hold(worker.temporaries[0], weights.shape());
    for (const Tensor& out : {momentum, direction}) {  // Twice, for Nesterov's look ahead.
      worker.device->combine({.x_factor = kMomentum,
                              .x = momentum,
                              .y_factor = (1 - kMomentum) * step.gradient_factor,
                              .y = step.gradient.slice({.first = member}),
                              .out = out});
    }
    orthogonalize(direction, precision, worker);
    worker.device->combine({.x_factor = step.retained,
                            .x = weights,
                            .y_factor = -step.step_size,
                            .y = direction,
                            .out = weights});
  }
}

}  // namespace

bool uses_muon(const Plan& plan, const Slot& slot, const OptimizerOptions& options) {
  return options.muon_learning_rate > 0 && slot.role == Slot::Role::kMatrix &&
         slot.layer != plan.architecture.layers.size() - 1;
}

Optimizer::Optimizer(const Plan& plan, const OptimizerOptions& options, Precision precision,
                     Worker& worker)
    : plan_(&plan),
      options_(options),
      precision_(precision),
      first_moments_(worker.hold_zeros(first_storage_, {.columns = plan.trained_size})),
      second_moments_(worker.hold_zeros(second_storage_, {.columns = plan.trained_size})) {}

bool Optimizer::step(const Tensor& weights, const Tensor& operands, const Tensor& gradient,
                     double pace, Worker& worker) {
  const double norm = std::sqrt(worker.device->sum_squares(gradient));
  if (!std::isfinite(norm)) return false;
  const double limit = options_.max_gradient_norm;
  const auto clip = static_cast<float>(limit > 0 ? std::min(1.0, limit / (norm + 1e-6)) : 1);
  const auto steps = static_cast<double>(++steps_);
  const double first_correction = 1 / (1 - std::pow(AdamStep::kFirstDecay, steps));
  const double second_correction = 1 / std::sqrt(1 - std::pow(AdamStep::kSecondDecay, steps));
  for (const Slot& slot : plan_->slots) {
    if (!slot.trained()) continue;
    const bool orthogonal = uses_muon(*plan_, slot, options_);
    const double rate = pace * (orthogonal ? options_.muon_learning_rate : options_.learning_rate);
    const auto retained =
        static_cast<float>(decays(*plan_, slot) ? 1 - rate * options_.weight_decay : 1);
    const bool has_copy = slot.role == Slot::Role::kMatrix && precision_ == Precision::kBfloat16;
    const Tensor rounded = has_copy ? slot.in(operands.data, precision_) : Tensor();
    if (orthogonal) {
      const double aspect = static_cast<double>(slot.columns) / static_cast<double>(slot.rows);
      muon({.weights = slot.in(weights.data),
            .gradient = slot.in(gradient.data),
            .momentum = slot.in(first_moments_.data),
            .gradient_factor = clip,
            .retained = retained,
            .step_size = static_cast<float>(rate * std::sqrt(std::max(1.0, aspect)))},
           precision_, worker);
      if (rounded) worker.device->combine({.x = slot.in(weights.data), .out = rounded});
    } else {
      worker.device->adam({.weights = slot.in(weights.data),
                           .gradient = slot.in(gradient.data),
                           .first_moment = slot.in(first_moments_.data),
                           .second_moment = slot.in(second_moments_.data),
                           .rounded = rounded,
                           .gradient_factor = clip,
                           .retained = retained,
                           .step_size = static_cast<float>(rate * first_correction),
                           .second_correction = static_cast<float>(second_correction)});
    }
  }
  return true;
}

}  // namespace priorfit::nn
