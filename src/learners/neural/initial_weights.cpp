#include "learners/neural/initial_weights.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "base/random.h"
#include "features/piece_edges.h"

namespace priorfit::nn {
namespace {

using enum Slot::Role;

template <typename Draw>
void fill(const Slot& slot, const Tensor& tensor, const Draw& draw) {
  for (size_t copy = 0; copy < slot.copies; ++copy) {
    for (size_t row = 0; row < slot.rows; ++row) {
      std::generate_n(tensor.row(copy, row), slot.columns,
                      [&] { return static_cast<float>(draw()); });
    }
  }
}

void fill_uniform(const Slot& slot, const Tensor& tensor, size_t fan_in, Random& random) {
  const double bound = 1 / std::sqrt(static_cast<double>(fan_in));
  fill(slot, tensor, [&] { return bound * (2 * random.uniform() - 1); });
}

/// One draw for each of `chunks`, repeated over its columns.
void fill_scales(const Tensor& tensor, Init init, const std::vector<size_t>& chunks,
                 Random& random) {
  for (size_t member = 0; member < tensor.members; ++member) {
    float* out = tensor.row(member);
    for (const size_t columns : chunks) {
      float value = init == Init::kNormal ? static_cast<float>(random.normal()) : 1;
      if (init == Init::kRandomSigns && random.below(2) == 0) value = -1;
      out = std::fill_n(out, columns, value);
    }
  }
}

void start_layer_slot(const Slot& slot, const Layer& layer, bool reads_embedding, Weights& weights,
                      Random& random) {
  const Tensor tensor = weights[slot];
  if (slot.role == kMatrix || slot.role == kBias) fill_uniform(slot, tensor, slot.inputs, random);
  if (slot.role == kInputScale || slot.role == kOutputScale) {
    fill_scales(tensor, slot.role == kInputScale ? layer.input_scale : layer.output_scale,
                reads_embedding ? weights.plan().architecture.embedded_widths()
                                : std::vector<size_t>(slot.columns, 1),
                random);
  }
  for (size_t member = 0; member < slot.copies; ++member) {
    if (slot.role == kStatistics) std::fill_n(tensor.row(member, 1), slot.columns, 1.0F);
    if (slot.role == kBias && layer.kind == Layer::Kind::kLinearBatchEnsemble && member > 0) {
      std::copy_n(tensor.row(0), slot.columns, tensor.row(member));
    }
  }
}

double truncated_normal(Random& random) {
  constexpr double kBound = 3;
  double value = random.normal();
  while (std::abs(value) > kBound) value = random.normal();
  return value;
}

void start_embedding_slot(const Slot& slot, const NetworkConfig& config, const Tensor& tensor,
                          Random& random) {
  const Embedding& embedding = config.embedding;
  using enum Embedding::Kind;
  if (slot.role == kFrequencies) {
    fill(slot, tensor, [&] { return config.frequency_scale * truncated_normal(random); });
    return;
  }
  if (slot.role == kLevels) {
    fill_uniform(slot, tensor, slot.columns, random);
    return;
  }
  const bool stays_zero =
      embedding.kind == kCosine || (embedding.kind == kPiecewise && slot.role == kTable);
  if (stays_zero) return;
  size_t fan_in = embedding.size;
  if (embedding.kind == kPeriodic) fan_in = 2 * embedding.terms;
  if (embedding.kind == kPiecewiseA) fan_in = embedding.terms;
  fill_uniform(slot, tensor, fan_in, random);
}

std::vector<double> find_edges(const NetworkConfig& config, const TrainingData& data, size_t fold,
                               const Batch& sample, size_t number) {
  const size_t pieces = config.embedding.terms;
  if (config.binning == Binning::kQuantile) {
    std::vector<double> values(sample.size);
    for (size_t i = 0; i < sample.size; ++i) values[i] = sample[i][number];
    return quantile_edges(values, pieces);
  }
  const Supervision truth = data.supervision(fold);
  const bool classifies = data.outputs() > 1;
  std::vector<Observation> rows(sample.size);
  for (size_t i = 0; i < sample.size; ++i) {
    const float target = truth.targets[sample.rows[i]];
    rows[i] = {.value = sample[i][number],
               .weight = truth.weights[sample.rows[i]],
               .amount = classifies ? 1 : target,
               .channel = classifies ? static_cast<uint32_t>(target) : 0};
  }
  return tree_edges(std::move(rows), data.outputs(), pieces);
}

void write_bins(const std::vector<double>& edges, const Tensor& bins, size_t number) {
  // Beyond the training range, a narrower bin at either end would magnify an input enormously.
  constexpr double kNarrowest = 1e-2;
  float* starts = bins.row(number, 0);
  std::fill_n(starts, bins.columns, std::numeric_limits<float>::max());
  starts[0] = static_cast<float>(edges.front());
  size_t bin = 0;
  for (const double edge : edges) {
    if (bin == bins.columns || edge - starts[bin] < kNarrowest) continue;
    bins.row(number, 1)[bin] = static_cast<float>(1 / (edge - starts[bin]));
    if (++bin < bins.columns) starts[bin] = static_cast<float>(edge);
  }
  if (bin > 0 && bin < bins.columns) starts[bin] = std::numeric_limits<float>::max();
}

void start_bins(const NetworkConfig& config, const TrainingData& data, size_t fold,
                const Tensor& bins, Random& random) {
  constexpr size_t kSampleRows = 8192;
  Rows rows = data.folds[fold].rows->training;
  const size_t count = std::min(kSampleRows, rows.size());
  random.choose(std::span(rows), count);
  const Batch sample = data.batch(std::span(rows).first(count));
  for (size_t number = 0; number < data.inputs.numbers; ++number) {
    write_bins(find_edges(config, data, fold, sample, number), bins, number);
  }
}

}  // namespace

Weights initial_weights(std::shared_ptr<const Plan> plan, const NetworkConfig& config,
                        const TrainingData& data, size_t fold, uint64_t seed) {
  Weights weights(std::move(plan));
  const Layers& layers = weights.plan().architecture.layers;
  Random random(seed);
  bool first = true;
  for (const Slot& slot : weights.plan().slots) {
    if (slot.layer) {
      start_layer_slot(slot, layers[*slot.layer], std::exchange(first, false), weights, random);
    } else if (slot.role == kBins) {
      start_bins(config, data, fold, weights[slot], random);
    } else {
      start_embedding_slot(slot, config, weights[slot], random);
    }
  }
  const Tensor head_bias = weights[weights.plan().slots.back()];
  for (size_t member = 0; member < head_bias.members; ++member) {
    for (size_t k = 0; k < head_bias.columns; ++k) {
      head_bias.row(member)[k] += static_cast<float>(data.folds[fold].base_scores[k]);
    }
  }
  return weights;
}

}  // namespace priorfit::nn
