#include "meta/priors/matrices.h"

#include <algorithm>
#include <cmath>

#include "meta/priors/activations.h"

namespace priorfit::meta {
namespace {

/// Points of a three-dimensional mixture of normal laws.
Values mixture_points(Draws& draws, Index count) {
  constexpr Index kDimensions = 3;
  const Index components = draws.setting("components").log_integer(1, 16);
  const Vector chances = random_weights(draws, components);
  const Values centres = draws.normals(components, kDimensions);
  const float level = draws.normal();
  const float spread = draws.normal();
  std::vector<Values> factors(components);
  for (Values& factor : factors) {
    factor = weighted_normals(draws, kDimensions, kDimensions);
    factor *= std::exp(level + spread * draws.normal());
  }
  Values points = draws.normals(count, kDimensions);
  for (Index i = 0; i < count; ++i) {
    const Index component = draws.weighted(chances);
    points.row(i) =
        centres.row(component) + multiply(points.row(i), factors[component].transpose());
  }
  return points;
}

Values kernel_matrix(Draws& draws, Index outputs, Index inputs) {
  const float decay = draws.setting("kernel decay").log_uniform(0.1, 10);
  const Values points = mixture_points(draws, outputs + inputs);
  Values matrix(outputs, inputs);
  for (Index j = 0; j < inputs; ++j) {
    for (Index i = 0; i < outputs; ++i) {
      const float distance = (points.row(i) - points.row(outputs + j)).matrix().norm();
      matrix(i, j) = (draws.coin() ? 1.0F : -1.0F) * std::exp(-decay * distance);
    }
  }
  return matrix;
}

Values unscaled_matrix(Draws& draws, Index outputs, Index inputs, Index kind) {
  Values matrix(outputs, inputs);
  switch (kind) {
    case 0:
      return draws.normals(outputs, inputs);
    case 1:
      for (Index i = 0; i < outputs; ++i) matrix.row(i) = weighted_normals(draws, 1, inputs);
      return matrix;
    case 2:
      matrix = weighted_normals(draws, outputs, std::min(outputs, inputs));
      return multiply(matrix, draws.normals(matrix.cols(), inputs));
    case 3:
      return kernel_matrix(draws, outputs, inputs);
    default:
      matrix = random_matrix(draws, outputs, inputs, draws.below(kMatrixKinds - 1));
      matrix = bare_activation(draws, matrix.reshaped(1, matrix.size())).reshaped(outputs, inputs);
      return matrix + 1e-3F * draws.normals(outputs, inputs);
  }
}

}  // namespace

Vector random_weights(Draws& draws, Index count) {
  const auto size = static_cast<float>(count);
  const float decay = draws.setting("weight decay").edged().log_uniform(0.1 / std::log1p(size), 6);
  const float noise = draws.setting("weight noise").log_uniform(1e-4, 10);
  Values logits = noise * draws.normals(1, count);
  const std::vector<Index> ranks = draws.distinct(count, count);
  for (Index j = 0; j < count; ++j) logits(j) -= decay * std::log1p(static_cast<float>(ranks[j]));
  const Vector weights = softmax(logits).transpose();
  return weights / std::sqrt(weights.square().mean());
}

Values weighted_normals(Draws& draws, Index rows, Index columns) {
  const Vector weights = random_weights(draws, columns);
  return draws.normals(rows, columns).rowwise() * weights.transpose();
}

Values random_matrix(Draws& draws, Index outputs, Index inputs, Index kind) {
  Values matrix = unscaled_matrix(draws, outputs, inputs, kind);
  matrix += 1e-6F * draws.normals(outputs, inputs);
  const Vector lengths = matrix.square().rowwise().sum().sqrt();
  return matrix.colwise() / lengths;
}

Values random_linear(Draws& draws, const Values& x, Index outputs) {
  return multiply(x,
                  random_matrix(draws, outputs, x.cols(), draws.below(kMatrixKinds)).transpose());
}

}  // namespace priorfit::meta
