#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "model/graph.h"

namespace priorfit {

/// What turns a regression's predictions into conformal intervals: a model of each row's
/// difficulty, and the errors that validation rows had in units of theirs.
struct Spread {
  /// In those units, from the prediction.
  struct Reach {
    double below = 0;
    double above = 0;
  };

  /// Gives the root of the size of the error, from `inputs_of` the features and the prediction.
  Graph graph;
  double least_root = 0;
  std::vector<double> errors;  ///< Target less prediction, ascending, and equally likely.

  static Matrix inputs_of(MatrixView features, std::span<const double> predictions);
  double difficulty(double root) const {
    return std::max(root, least_root) * std::max(root, least_root);
  }

  /// Throws InputError unless the errors are enough to tell where `level` of them lie.
  Reach reach(double level) const;
  /// Writes each row's lower and upper bound.
  void bound(MatrixView features, std::span<const double> predictions, Reach reach,
             Graph::Scratch& scratch, double* out) const;
};

}  // namespace priorfit
