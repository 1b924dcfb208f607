#pragma once

#include "meta/priors/draws.h"

// TabICLv2's random weights and matrices.
namespace priorfit::meta {

/// Positive, with a mean square of 1, and anywhere from even to very uneven.
Vector random_weights(Draws& draws, Index count);

constexpr Index kMatrixKinds = 5;

/// Outputs by inputs, with rows of unit length.
Values random_matrix(Draws& draws, Index outputs, Index inputs, Index kind);

/// A normal matrix whose columns are scaled by random weights.
Values weighted_normals(Draws& draws, Index rows, Index columns);

/// `x` through a random matrix of any kind.
Values random_linear(Draws& draws, const Values& x, Index outputs);

}  // namespace priorfit::meta
