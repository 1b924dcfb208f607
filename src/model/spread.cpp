#include "model/spread.h"

#include <cmath>

#include "base/error.h"

namespace priorfit {

Matrix Spread::inputs_of(MatrixView features, std::span<const double> predictions) {
  Matrix inputs = Matrix::unset(features.rows, features.columns + 1);
  for (size_t j = 0; j < inputs.columns(); ++j) {
    std::ranges::copy(j < features.columns ? features.column(j) : predictions,
                      inputs.column(j).begin());
  }
  return inputs;
}

Spread::Reach Spread::reach(double level) const {
  if (std::isnan(level) || level <= 0 || level >= 1) {
    reject("--interval takes a share between 0 and 1, such as 0.9, not {}", level);
  }
  // A new row's error is as likely to fall in any of the gaps between the known ones, or beyond.
  const auto gaps = static_cast<double>(errors.size() + 1);
  const auto left_out = static_cast<size_t>(gaps * (1 - level) + 1e-9);
  if (left_out < 2) {
    reject("this model's validation rows support an --interval of up to {}, not {}",
           std::floor(1000 * (1 - 2 / gaps)) / 1000, level);
  }
  return {.below = std::min(0.0, errors[(left_out + 1) / 2 - 1]),
          .above = std::max(0.0, errors[errors.size() - left_out / 2])};
}

void Spread::bound(MatrixView features, std::span<const double> predictions, Reach reach,
                   Graph::Scratch& scratch, double* out) const {
  const Matrix& roots = graph.run(inputs_of(features, predictions).view(), scratch);
  for (size_t row = 0; row < predictions.size(); ++row) {
    out[2 * row] = predictions[row] + reach.below * difficulty(roots(row, 0));
    out[2 * row + 1] = predictions[row] + reach.above * difficulty(roots(row, 0));
  }
}

}  // namespace priorfit
