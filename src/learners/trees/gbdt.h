#pragma once

#include "learners/learner.h"

namespace priorfit {

/// Leaf-wise gradient-boosted trees with LightGBM's hyperparameters.
Family gbdt_family();

}  // namespace priorfit
