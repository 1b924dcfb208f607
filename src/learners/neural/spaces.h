#pragma once

#include <cstdint>

#include "learners/neural/config.h"
#include "learners/neural/pack_trial.h"
#include "learners/space.h"

// The neural families' hyperparameters. The readers take checked ones.
namespace priorfit::nn {

const Space& tabm_space();
const Space& mlp_space();
const Space& tabpack_space();

NetworkConfig read_tabm(const Params& params);
NetworkConfig read_mlp(const Params& params);
/// Draws each member's hyperparameters, but for those that are given.
PackConfig read_tabpack(const Params& params, uint64_t seed);

}  // namespace priorfit::nn
