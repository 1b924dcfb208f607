#include "model/link.h"

#include <algorithm>
#include <cmath>

namespace priorfit {
namespace {

void softmax(Matrix& values, size_t row) {
  double largest = values(row, 0);
  for (size_t k = 1; k < values.columns(); ++k) largest = std::max(largest, values(row, k));
  double sum = 0;
  for (size_t k = 0; k < values.columns(); ++k) {
    sum += values(row, k) = std::exp(values(row, k) - largest);
  }
  for (size_t k = 0; k < values.columns(); ++k) values(row, k) /= sum;
}

}  // namespace

void apply_link(Link link, Matrix& values) {
  switch (link) {
    case Link::kIdentity:
      break;
    case Link::kExpm1:
      // Far beyond any target, but its square is still finite.
      for (double& value : values.values()) value = std::expm1(std::clamp(value, 0.0, 300.0));
      break;
    case Link::kSigmoid:
      for (size_t row = 0; row < values.rows(); ++row) {
        values(row, 1) = 1 / (1 + std::exp(-values(row, 0)));
        values(row, 0) = 1 - values(row, 1);
      }
      break;
    case Link::kSoftmax:
      for (size_t row = 0; row < values.rows(); ++row) softmax(values, row);
      break;
  }
}

}  // namespace priorfit
