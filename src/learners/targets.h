#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "learners/learner.h"
#include "metrics/ensemble.h"
#include "model/link.h"
#include "table/labelled_rows.h"

// The target as every family fits it.
namespace priorfit {

Link link_for(const Problem& problem);

struct ScaledLabels {
  explicit ScaledLabels(const Problem& problem);

  /// With weights that average 1, and in logarithms if the problem asks for that.
  Labels labels;
  /// For a regression, the power of two that brings the targets' range near 1, so floats can hold
  /// them and their squares. Dividing by it is exact, so it carries no information between folds.
  double scale = 1;
};

struct Moments {
  double mean = 0;
  double deviation = 0;
};

/// Of the targets of `rows`, divided by `scale`.
Moments scaled_moments(const Labels& labels, const Rows& rows, double scale);

/// The raw scores of the best constant classifier on `rows`.
std::vector<double> class_log_odds(const Labels& labels, const Rows& rows, size_t classes,
                                   Link link);

/// Judges predictions for `rows` by the loss that training minimises.
Judge training_loss(const Problem& problem, const Rows& rows);

}  // namespace priorfit
