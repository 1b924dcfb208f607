#pragma once

#include "learners/learner.h"

namespace priorfit {

/// Leaf-wise gradient-boosted trees with LightGBM's hyperparameters.
Family gbdt_family();
/// The same on TabPrep's generated columns.
Family gbdt_prep_family();

}  // namespace priorfit
