#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/matrix.h"
#include "base/simd.h"
#include "model/readout.h"

namespace priorfit {

/// Rows, and how alike another row is to each: exp(-gamma × distance).
struct SupportRows {
  /// Squared Euclidean distance, or Manhattan. Model files store it by value.
  enum class Kernel : uint8_t { kRbf, kLaplace };

  Kernel kernel = Kernel::kRbf;
  float gamma = 1;
  size_t count = 0;
  std::vector<float> values;  ///< Column-major, each column padded to `stride()`.

  size_t stride() const { return round_up(count, kVectorLanes); }
  /// Writes `stride()` numbers.
  void similarities(MatrixView inputs, size_t row, float* out) const;
};

/// The stage that predicts from weighted similarities to training rows.
struct KernelMachine {
  SupportRows support;
  std::vector<float> coefficients;  ///< For each score, `support.stride()` of them.
  Readout readout;

  size_t outputs() const { return readout.outputs(); }
  /// Without the readout.
  void score(MatrixView inputs, std::vector<float>& scratch, Matrix& scores) const;
};

}  // namespace priorfit
