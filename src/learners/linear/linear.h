#pragma once

#include "learners/learner.h"

namespace priorfit {

/// Logistic regression, ridge and linear SVMs.
Family linear_family();

}  // namespace priorfit
