#include "model/readout.h"

#include <algorithm>
#include <cmath>

namespace priorfit {

Matrix scores_behind(MatrixView probabilities) {
  const auto logarithm = [&](size_t row, size_t k) {
    constexpr double kLeast = 1e-15;
    return std::log(std::max(probabilities.column(k)[row], kLeast));
  };
  const bool binary = probabilities.columns == 2;
  Matrix scores(probabilities.rows, binary ? 1 : probabilities.columns);
  for (size_t k = 0; k < scores.columns(); ++k) {
    for (size_t row = 0; row < scores.rows(); ++row) {
      scores(row, k) = binary ? logarithm(row, 1) - logarithm(row, 0) : logarithm(row, k);
    }
  }
  return scores;
}

}  // namespace priorfit
