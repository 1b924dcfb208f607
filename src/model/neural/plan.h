#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/neural/architecture.h"
#include "model/neural/tensor.h"

namespace priorfit::nn {

/// One tensor among a network's weights.
struct Slot {
  enum class Role : uint8_t {
    kMatrix,  ///< A row for each input, and a column for each output.
    kBias,
    kInputScale,
    kOutputScale,
    kShift,       ///< A bias that starts at zero.
    kStatistics,  ///< Batch norm's running mean and variance, in two rows.
    // Of the embedding:
    kFrequencies,
    kPhases,
    kTable,
    kSlopes,
    kIntercepts,
    kBins,  ///< Where each bin starts, and 1 / its width, in two rows.
    kLevels
  };

  Role role = Role::kMatrix;
  std::optional<size_t> layer;  ///< None for the embedding.
  bool per_member = false;
  size_t copies = 1;  ///< One for each member or embedded number, or one for all.
  size_t rows = 1;
  size_t columns = 0;
  size_t inputs = 0;  ///< The width of what its layer reads.
  size_t offset = 0;

  bool trained() const { return role != Role::kStatistics && role != Role::kBins; }
  /// Its place in an array of all weights. A matrix gets rows of zeros for its input's padding.
  Tensor in(const void* weights, Precision precision = Precision::kFloat32) const;
};

using SlotId = std::optional<size_t>;

/// The embedding's weights; each kind has some of them.
template <typename Part>
struct EmbeddingParts {
  Part frequencies, phases, table, slopes, intercepts, bins, levels;

  template <typename Convert>
  auto map(const Convert& convert) const {
    return EmbeddingParts<decltype(convert(table))>{
        convert(frequencies), convert(phases), convert(table), convert(slopes),
        convert(intercepts),  convert(bins),   convert(levels)};
  }
};

enum class Activation : uint8_t { kNone, kRelu, kSilu };

/// Layers fused into two passes over memory: z = core(x), and then
/// next_scale ⊙ dropout(activation(scale ⊙ z + bias)).
struct Step {
  enum class Core : uint8_t { kNone, kProduct, kBatchNorm, kLayerNorm };

  Core core = Core::kNone;
  size_t width = 0;
  SlotId core_weights;  ///< The matrix, or batch norm's statistics.
  SlotId scale;
  SlotId bias;
  Activation activation = Activation::kNone;
  float dropout = 0;
  SlotId next_scale;
  bool trained_before = false;  ///< Whether any weights need the gradient of its input.
};

/// An architecture as steps to run, and the layout of its weights in one array: those that members
/// share, then their own, then those that no gradient changes.
///
/// Layers are not objects with code of their own. A member is a plain network with its own choice
/// of weights, so every kind of ensemble runs through the same few operations.
struct Plan {
  /// Throws InputError if the layers make no network.
  explicit Plan(Architecture described);

  /// Null if `id` is.
  Tensor view(SlotId id, const void* weights, Members range,
              Precision precision = Precision::kFloat32) const;
  EmbeddingParts<Tensor> embedding_in(const void* weights) const;
  size_t outputs() const { return branch.back().width; }

  Architecture architecture;
  size_t members = 1;
  size_t embedded_width = 0;
  std::vector<Slot> slots;  ///< The embedding's, then each layer's.
  EmbeddingParts<SlotId> embedding;
  std::vector<Step> trunk;   ///< Before the view.
  std::vector<Step> branch;  ///< Run for each member. The first has no core.
  size_t shared_size = 0;
  size_t trained_size = 0;
  size_t size = 0;
};

}  // namespace priorfit::nn
