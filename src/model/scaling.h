#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"

namespace priorfit {

/// How one feature's values map to bounded numbers.
struct ColumnScale {
  uint32_t feature = 0;
  /// Of a number, ascending. The map is linear between knots and flat beyond them.
  std::vector<double> knots;
  /// At each knot or, without knots, for each level of a category.
  std::vector<float> values;
  float missing = 0;

  double operator()(double value) const;
};

/// The stage that turns features into the inputs of learners that need them on one scale.
struct Scaling {
  std::vector<ColumnScale> columns;

  void apply(MatrixView features, Matrix& scaled) const;
};

}  // namespace priorfit
