#pragma once

#include "learners/learner.h"

namespace priorfit::nn {

Family tabm_family();
Family mlp_family();
Family tabpack_family();

}  // namespace priorfit::nn
