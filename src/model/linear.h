#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/matrix.h"
#include "model/readout.h"

namespace priorfit {

/// The stage that predicts from weighted sums. Its input has `numbers`, then categories' codes.
struct Linear {
  size_t numbers = 0;
  std::vector<uint32_t> levels;  ///< Of each category. A code outside them adds nothing.
  std::vector<float> weights;    ///< For each score: one per number, then one per level.
  Readout readout;

  size_t outputs() const { return readout.outputs(); }
  /// Weights per score.
  size_t width() const;
  /// Without the readout.
  void score(MatrixView inputs, Matrix& scores) const;
};

}  // namespace priorfit
