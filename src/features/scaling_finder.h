#pragma once

#include <array>
#include <cstdint>

#include "base/thread_pool.h"
#include "model/neural/architecture.h"
#include "model/scaling.h"
#include "table/dataset.h"

namespace priorfit {

enum class ScalingMethod : uint8_t {
  kQuantile,  ///< To a normal distribution, by rank.
  kRobust,   ///< By the median and quartiles, then bent to stay within ±3 (Holzmüller et al. 2024).
  kStandard  ///< By the mean and standard deviation, within ±1,000.
};
constexpr std::array kScalings{"quantile", "robust", "standard"};

struct ScaledInputs {
  Scaling scaling;
  nn::Inputs inputs;  ///< What its columns are.
};

/// Chooses scales from the training rows' features; the target plays no part.
///
/// A missing number becomes 0, and raises a flag if training had any. A number with two values is a
/// flag, and one with a single value is dropped. A category's levels are renumbered from 0; the
/// missing ones are one more, which the rare levels of a large category join.
ScaledInputs fit_scaling(const Dataset& data, ScalingMethod method, ThreadPool& pool);

}  // namespace priorfit
