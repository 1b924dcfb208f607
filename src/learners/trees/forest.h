#pragma once

#include "learners/learner.h"

namespace priorfit {

/// Random forests and extra trees.
Family forest_family();

}  // namespace priorfit
