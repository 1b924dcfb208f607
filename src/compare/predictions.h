#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/matrix.h"
#include "metrics/metrics.h"

// What can be done with the stored predictions for one fold.
namespace priorfit::compare {

enum class Averaging : uint8_t { kProbability, kLogit, kRank };
constexpr auto words_for(Averaging /*tag*/) { return std::array{"probability", "logit", "rank"}; }

/// Ranks are shares of the rows, so they order rows but are no probabilities. A regression's values
/// are always averaged plainly.
Matrix average(std::span<const Matrix> predictions, Averaging how);

/// Whether a classifier's weighted PR AUC is no more than a constant's, which is the sum of the
/// squares of the classes' shares; or a regression's R² is not above zero.
bool no_better_than_prior(const Outcomes& outcomes);

}  // namespace priorfit::compare
