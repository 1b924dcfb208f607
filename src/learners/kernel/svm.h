#pragma once

#include "learners/learner.h"

namespace priorfit {

/// Kernel SVMs and kernel ridge.
Family svm_family();

}  // namespace priorfit
