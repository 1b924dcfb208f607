#pragma once

#include <cstddef>
#include <cstdint>

#include "features/scaling_finder.h"
#include "learners/neural/optimizer.h"
#include "model/neural/architecture.h"

namespace priorfit::nn {

enum class Binning : uint8_t { kQuantile, kTree };
enum class RateSchedule : uint8_t { kConstant, kLinear };

/// All that decides one network and its training. docs/networks.md describes the hyperparameters.
struct NetworkConfig {
  ScalingMethod scaling = ScalingMethod::kQuantile;
  Embedding embedding;
  double frequency_scale = 0;
  Binning binning = Binning::kQuantile;
  Layers backbone;

  OptimizerOptions optimizer;
  RateSchedule schedule = RateSchedule::kConstant;
  double averaging = 0;
  Precision precision = Precision::kFloat32;
  size_t batch_size = 0;  ///< Zero: by the number of rows.
  bool share_batches = true;
  size_t epochs = 0;
  size_t patience = 0;
  size_t keep_members = 0;  ///< Zero: no pruning.

  /// The backbone between the embedding and a head.
  Architecture architecture(Inputs inputs, size_t scores) const;
  size_t batch_for(size_t rows) const;
};

}  // namespace priorfit::nn
