#pragma once

#include <cstddef>
#include <cstdint>

#include "learners/trees/kernels/gradient.h"

// Passes over rows. Every array is aligned and padded to whole vectors, with zero weights in the
// padding, and `begin` and `end` are multiples of kVectorLanes.
namespace priorfit {

/// A model's raw scores: one array of `stride` rows for regression and binary tasks, else one per
/// class.
struct Scores {
  const float* values = nullptr;
  size_t count = 1;
  size_t stride = 0;
};

/// Keeps each of `count` rows with probability `fraction`. Lists the kept rows, which needs
/// kVectorLanes of spare room, and copies their weights; the others' are zero. Returns how many.
size_t draw_bag(const float* weights, size_t count, double fraction, uint32_t seed,
                float* bag_weights, uint32_t* rows);

/// The sigmoid of one score or the softmax of several, laid out as the scores are.
void to_probabilities(const Scores& scores, size_t begin, size_t end, float* probabilities);

/// What one tree fits.
struct Residuals {
  const float* predictions = nullptr;  ///< Scores for regression, else the class's probabilities.
  const float* targets = nullptr;
  const float* weights = nullptr;
  bool classifies = false;
  float label = 1;      ///< The class, if it classifies.
  float curvature = 1;  ///< A factor on the Hessian.
};

/// Of absolute gradients and of Hessians: as sums, or as integer units per real one.
struct Magnitudes {
  double gradient = 0;
  double hessian = 0;
};

Magnitudes sum_magnitudes(const Residuals& residuals, size_t begin, size_t end);

/// Writes each row's gradient in integer units and returns their sum. A row with weight has a
/// Hessian of at least one unit.
Gradient quantise(const Residuals& residuals, Magnitudes units, size_t begin, size_t end,
                  Gradient* gradients);

/// The weighted sum of squared errors or, if it classifies, of log losses.
double sum_losses(const Scores& scores, const float* targets, const float* weights, bool classifies,
                  size_t begin, size_t end);

}  // namespace priorfit
