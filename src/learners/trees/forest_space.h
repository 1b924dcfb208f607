#pragma once

#include <cstddef>
#include <optional>

#include "learners/space.h"
#include "learners/trees/forest_grower.h"

// The forest family's hyperparameters and built-in configs. The readers take checked ones.
namespace priorfit {

const Space& forest_space();
ForestParams read_forest_params(const Params& params, const Dataset& data);
/// Nothing if categories are split on as they are.
std::optional<PrepOptions> read_forest_encoding(const Params& params);

Params draw_forest(size_t id);
double estimate_forest_work(const Params& params, const Dataset& data);
Params shorten_forest(Params params, double share);

}  // namespace priorfit
