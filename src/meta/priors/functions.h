#pragma once

#include <vector>

#include "meta/priors/draws.h"

// TabICLv2's random functions. Each is drawn with its input in view, and applied at once.
namespace priorfit::meta {

Values random_function(Draws& draws, const Values& x, Index outputs);
/// Linear, quadratic, trees, nearest centre or a Gaussian process.
Values cheap_function(Draws& draws, const Values& x, Index outputs);

/// A random function of a simple cloud of points.
Values random_points(Draws& draws, Index rows, Index columns);

struct Clusters {
  Values centres;
  std::vector<Index> nearest;  ///< By row.
};

/// Takes `count` rows of `x` for centres, and measures by a random L_p norm.
Clusters random_clusters(Draws& draws, const Values& x, Index count);

/// A draw of a Gaussian process of unit variance, from a column of frequencies for each wave.
Values fourier_sum(Draws& draws, const Values& x, const Values& frequencies, Index outputs);

}  // namespace priorfit::meta
