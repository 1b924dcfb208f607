#pragma once

#include "learners/learner.h"

namespace priorfit {

/// Logistic regression, ridge and linear SVMs.
Family linear_family();

/// For a problem whose features `source` makes.
std::unique_ptr<Learner> linear_learner_after(StagePtr source, const Problem& problem);

}  // namespace priorfit
