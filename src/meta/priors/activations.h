#pragma once

#include <span>

#include "meta/priors/draws.h"

namespace priorfit::meta {

using Curve = float (*)(float);

/// The 17 that both TabICL priors use. The first three are TabPFN's: tanh, identity and ReLU.
std::span<const Curve> base_curves();

/// TabICLv2's: a random curve, between a random shift and scale and a standardisation.
Values random_activation(Draws& draws, const Values& x);
/// The same with nothing around it, and from a wilder choice of powers.
Values bare_activation(Draws& draws, const Values& x);

}  // namespace priorfit::meta
