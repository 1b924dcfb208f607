#include "learners/neural/work.h"

#include <algorithm>

namespace priorfit::nn {
namespace {

// Seconds for each.
constexpr double kSingleFlop = 1 / 2.1e11;
constexpr double kHalfFlop = 1 / 4.1e11;
constexpr double kActivation = 0.06e-9;
constexpr double kSmoothActivation = 0.24e-9;
constexpr double kEmbeddedVector = 3.5e-9;
constexpr double kMemberOutput = 12e-9;
constexpr double kWeight = 0.3e-9;
constexpr double kCall = 1e-6;

double flop_seconds(Precision precision) {
  return precision == Precision::kBfloat16 ? kHalfFlop : kSingleFlop;
}

double padded(size_t columns) { return static_cast<double>(round_up(columns, kVectorLanes)); }

/// The sum of `count(step)` over the steps that one row passes through.
template <typename Count>
double sum_steps(const Plan& plan, size_t trunks, const Count& count) {
  double total = 0;
  for (const Step& step : plan.trunk) total += static_cast<double>(trunks) * count(step);
  for (const Step& step : plan.branch) total += static_cast<double>(plan.members) * count(step);
  return total;
}

const Slot* matrix_of(const Plan& plan, const Step& step) {
  const bool multiplies = step.core == Step::Core::kProduct && step.core_weights;
  return multiplies ? &plan.slots[*step.core_weights] : nullptr;
}

/// Forward, for the weights' gradient and, if anything needs it, for the input's.
double products_to_train(const Step& step) { return step.trained_before ? 3 : 2; }

double row_seconds(const Plan& plan, Precision precision, size_t trunks, bool training) {
  const auto& [inputs, embedding, layers, learned] = plan.architecture;
  size_t vectors = inputs.levels.size() + plan.embedded_width / (4 * kVectorLanes);
  if (embedding.kind != Embedding::Kind::kNone) {
    const bool periodic = embedding.kind == Embedding::Kind::kPeriodic;
    vectors +=
        inputs.numbers * (periodic ? embedding.size * divide_up(embedding.terms, 2 * kVectorLanes)
                                   : divide_up(embedding.size, kVectorLanes));
  }
  const double passes = training ? 2.5 : 1;
  return passes * kEmbeddedVector * static_cast<double>(trunks * vectors) +
         kMemberOutput * static_cast<double>(plan.members) *
             (1 + static_cast<double>(plan.outputs()) / (training ? 16 : 2)) +
         sum_steps(plan, trunks, [&](const Step& step) {
           const Slot* matrix = matrix_of(plan, step);
           const double flops =
               matrix == nullptr ? 0 : 2 * padded(matrix->rows) * padded(step.width);
           return flops * flop_seconds(precision) * (training ? products_to_train(step) : 1) +
                  passes * padded(step.width) *
                      (step.activation == Activation::kSilu ? kSmoothActivation : kActivation);
         });
}

double muon_seconds(const Slot& slot, Precision precision) {
  const auto [side, length] = std::minmax({padded(slot.rows), padded(slot.columns)});
  const double flops = 2 * side * side * (2 * length + side);
  return 5 * static_cast<double>(slot.copies) *
         (flops * flop_seconds(precision) + side * (length + side) * kWeight / 2 + 3 * kCall);
}

}  // namespace

double step_work(const Plan& plan, const NetworkConfig& config, size_t batch_size) {
  const size_t trunks = config.share_batches ? 1 : plan.members;
  double work =
      static_cast<double>(batch_size) * row_seconds(plan, config.precision, trunks, true) +
      kWeight * static_cast<double>(plan.trained_size) +
      kCall * static_cast<double>(plan.slots.size() + plan.members);
  for (const Slot& slot : plan.slots) {
    if (uses_muon(plan, slot, config.optimizer)) work += muon_seconds(slot, config.precision);
  }
  return work;
}

double row_work(const Plan& plan, Precision precision) {
  return row_seconds(plan, precision, 1, false);
}

double selection_work(const TrainingData& data, size_t steps, size_t candidates) {
  constexpr double kScoring = 8e-9;
  return kScoring * static_cast<double>(steps * candidates * data.validation_rows);
}

double fit_work(const NetworkConfig& config, const Dataset& data) {
  Inputs inputs;
  for (const Feature& feature : data.schema.features()) {
    if (feature.levels > 0) {
      inputs.levels.push_back(static_cast<uint32_t>(feature.levels));
    } else {
      ++(data.schema.columns[feature.column].type == ColumnType::kBoolean ? inputs.flags
                                                                          : inputs.numbers);
    }
  }
  const TargetSchema& target = data.schema.target;
  const Plan plan(config.architecture(inputs, target.scores()));
  const size_t batch_size = config.batch_for(data.training_rows);
  const bool stops_early = config.patience > 0 && config.schedule == RateSchedule::kConstant;
  const size_t epochs =
      stops_early ? std::min(config.epochs, kTypicalBestEpoch + config.patience) : config.epochs;
  return step_work(plan, config, batch_size) *
         static_cast<double>(epochs * divide_up(data.training_rows, batch_size));
}

double training_flops(const Plan& plan) {
  return sum_steps(plan, 1, [&](const Step& step) {
    const Slot* matrix = matrix_of(plan, step);
    const size_t weights = matrix == nullptr ? 0 : matrix->rows * matrix->columns;
    return 2 * static_cast<double>(weights) * products_to_train(step);
  });
}

}  // namespace priorfit::nn
