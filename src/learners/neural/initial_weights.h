#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "learners/neural/config.h"
#include "learners/neural/training_data.h"
#include "model/neural/weights.h"

namespace priorfit::nn {

/// The published initialisation, with bins from the fold's training rows, and a head that starts
/// around the best constant.
Weights initial_weights(std::shared_ptr<const Plan> plan, const NetworkConfig& config,
                        const TrainingData& data, size_t fold, uint64_t seed);

}  // namespace priorfit::nn
