#include "model/linear.h"

#include <numeric>
#include <span>

namespace priorfit {

size_t Linear::width() const { return std::reduce(levels.begin(), levels.end(), numbers); }

void Linear::score(MatrixView inputs, Matrix& scores) const {
  scores.reset(inputs.rows, readout.scores());
  const float* weight = weights.data();
  for (size_t k = 0; k < scores.columns(); ++k) {
    const std::span<double> sums = scores.column(k);
    for (size_t j = 0; j < numbers; ++j, ++weight) {
      const std::span<const double> values = inputs.column(j);
      for (size_t row = 0; row < inputs.rows; ++row) sums[row] += *weight * values[row];
    }
    for (size_t j = 0; j < levels.size(); weight += levels[j++]) {
      const std::span<const double> codes = inputs.column(numbers + j);
      for (size_t row = 0; row < inputs.rows; ++row) {
        if (codes[row] >= 0 && codes[row] < levels[j]) {
          sums[row] += weight[static_cast<size_t>(codes[row])];
        }
      }
    }
  }
}

}  // namespace priorfit
