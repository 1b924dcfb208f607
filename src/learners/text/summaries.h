#pragma once

#include <cstdint>
#include <vector>

#include "learners/learner.h"

namespace priorfit {

/// Fills in the features that stand for each text column: a linear model's scores, each from a fit
/// that did not see the row, and then SVD components. Returns the stages that make
/// them for new rows. `features` are those of the problem's data.
std::vector<StagePtr> summarize_texts(const Problem& problem, Matrix& features,
                                      const StopSignal& stop, uint64_t seed);

}  // namespace priorfit
