#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/simd.h"
#include "base/sparse.h"

namespace priorfit {

/// The inputs of a linear model: dense columns, then sparse ones. Its passes take the rows from
/// `begin` to `end`, which are multiples of kVectorLanes; the rows past the last are zeros.
struct Design {
  size_t rows = 0;
  size_t stride = 0;  ///< From one dense column to the next.
  size_t dense_columns = 0;
  AlignedVector<float> dense;
  size_t sparse_columns = 0;
  SparseRows sparse;

  size_t columns() const { return dense_columns + sparse_columns; }

  /// out[row - begin] = row · weights
  void multiply(size_t begin, size_t end, const float* weights, float* out) const;
  /// sums += the rows, weighted by residuals[row - begin]
  void correlate(size_t begin, size_t end, const float* residuals, double* sums) const;
};

}  // namespace priorfit
