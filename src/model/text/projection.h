#pragma once

#include <hwy/base.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/sparse.h"
#include "model/readout.h"

namespace priorfit {

/// The stage that multiplies vocabularies' rows, side by side, by a matrix: a linear model, a
/// truncated SVD, or a network's first layer.
struct Projection {
  /// A row for each term and a column for each score; then a vector of zeros, which the last row's
  /// loads run into.
  std::vector<hwy::bfloat16_t> matrix;
  Readout readout;
  bool unit_length = false;  ///< Whether each row's scores are scaled to it, before the readout.

  /// Takes the first `readout.scores()` of every `stride` values.
  static Projection of(std::span<const float> values, size_t stride, Readout readout);

  size_t outputs() const { return readout.outputs(); }
  size_t terms() const;
  /// Adds the product with `rows`, whose columns count from `first_term`, to `scores`.
  void add_scores(const SparseRows& rows, size_t first_term, Matrix& scores) const;
  void finish(Matrix& scores, Matrix& predictions) const;
};

}  // namespace priorfit
