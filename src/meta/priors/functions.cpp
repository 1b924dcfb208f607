#include "meta/priors/functions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "meta/priors/activations.h"
#include "meta/priors/matrices.h"

namespace priorfit::meta {
namespace {

constexpr auto kPi = std::numbers::pi_v<float>;

/// Rows by centres: L_p distances, to the power of p.
Values powered_distances(const Values& x, const Values& centres, float p) {
  Values distances(x.rows(), centres.rows());
  for (Index c = 0; c < centres.rows(); ++c) {
    distances.col(c) = magnitude_to(x.rowwise() - centres.row(c), p).rowwise().sum();
  }
  return distances;
}

Values quadratic(Draws& draws, const Values& x, Index outputs) {
  constexpr Index kMostInputs = 20;
  const Values z = side_by_side(
      std::array{pick_columns(x, draws.distinct(std::min(kMostInputs, x.cols()), x.cols())),
                 Values(Values::Ones(x.rows(), 1))});
  const Index kind = draws.below(kMatrixKinds);
  Values y(x.rows(), outputs);
  for (Index o = 0; o < outputs; ++o) {
    y.col(o) = (multiply(z, random_matrix(draws, z.cols(), z.cols(), kind)) * z).rowwise().sum();
  }
  return y;
}

Values oblivious_trees(Draws& draws, const Values& x, Index outputs) {
  const float trees = std::round(draws.setting("trees").log_uniform(1, 128));
  const Index depth = draws.setting("tree depth").integer(1, 8);
  const Vector deviations = column_deviations(x);
  Values y = Values::Zero(x.rows(), outputs);
  for (Index tree = 0; tree < static_cast<Index>(trees); ++tree) {
    std::vector<Index> leaves(x.rows());
    for (Index level = 0; level < depth; ++level) {
      const Index column = draws.weighted(deviations);
      const float threshold = x(draws.below(x.rows()), column);
      for (Index row = 0; row < x.rows(); ++row) {
        leaves[row] = 2 * leaves[row] + (x(row, column) > threshold ? 1 : 0);
      }
    }
    y += pick_rows(draws.normals(Index{1} << depth, outputs), leaves);
  }
  return y / trees;
}

Values nearest_centre(Draws& draws, const Values& x, Index outputs) {
  const Index count = draws.setting("centres").log_integer(2, std::min<Index>(x.rows(), 256));
  const Clusters clusters = random_clusters(draws, x, count);
  return pick_rows(random_linear(draws, clusters.centres, outputs), clusters.nearest);
}

Values gaussian_process(Draws& draws, const Values& x, Index outputs) {
  constexpr Index kWaves = 256;
  const float tail = draws.setting("spectrum tail").log_uniform(2, 20);
  const auto radii = [&](Index rows) -> Values {
    return magnitude_to(draws.uniforms(rows, kWaves, 1e-6, 1 - 1e-6), 1 / (1 - tail)) - 1;
  };
  if (draws.coin()) return fourier_sum(draws, x, radii(x.cols()), outputs);
  Values frequencies = draws.normals(x.cols(), kWaves);
  const Values scales = radii(1) / frequencies.square().colwise().sum().sqrt();
  frequencies.rowwise() *= scales.row(0);
  frequencies *= draws.setting("frequency").log_uniform(0.5, 10);
  frequencies = multiply(weighted_normals(draws, x.cols(), x.cols()).transpose(), frequencies);
  return fourier_sum(draws, x, frequencies, outputs);
}

Values perceptron(Draws& draws, const Values& x, Index outputs) {
  const Index layers = draws.setting("layers").log_integer(1, 4);
  const Index width = draws.setting("layer width").log_integer(1, 128);
  Values hidden = draws.coin() ? random_activation(draws, x) : x;
  for (Index layer = 1; layer < layers; ++layer) {
    hidden = random_activation(draws, random_linear(draws, hidden, width));
  }
  hidden = random_linear(draws, hidden, outputs);
  return draws.coin() ? random_activation(draws, hidden) : hidden;
}

Values soft_clusters(Draws& draws, const Values& x, Index outputs) {
  const Index count =
      draws.setting("clusters").log_integer(2, std::max<Index>(16, 2 * outputs) + 1);
  Values centres = draws.normals(count, x.cols());
  for (Index c = 0; c < count; ++c) centres.row(c) += x.row(draws.below(x.rows()));
  const float spread = draws.setting("cluster spread").uniform(0, 1);
  const float p = draws.setting("cluster norm").log_uniform(1, 4);
  const float q = draws.setting("cluster power").uniform(1, 2);
  Values logits = magnitude_to(powered_distances(x, centres, p), q / p);
  for (Index c = 0; c < count; ++c) {
    // The normal law's constant is the same for every centre, so the softmax drops it.
    const float log_width = spread * draws.normal();
    logits.col(c) = -log_width - std::exp(-q * log_width) * logits.col(c);
  }
  return random_linear(draws, softmax(logits), outputs);
}

Values product(Draws& draws, const Values& x, Index outputs) {
  const Values first = cheap_function(draws, x, outputs);
  return first * cheap_function(draws, x, outputs);
}

constexpr size_t kCheapFunctions = 5;
constexpr std::array kFunctions{random_linear,    quadratic,  oblivious_trees, nearest_centre,
                                gaussian_process, perceptron, soft_clusters,   product};

Values point_cloud(Draws& draws, Index rows, Index columns) {
  const Index shape = draws.below(4);
  const bool cube = shape == 0 || (shape == 3 && draws.coin());
  Values points = cube ? draws.uniforms(rows, columns, -1, 1) : draws.normals(rows, columns);
  if (shape == 1) {  // The unit ball.
    const Vector scales =
        magnitude_to(draws.uniforms(rows, 1, 0, 1), 1 / static_cast<float>(columns)) /
        points.square().rowwise().sum().sqrt();
    points.colwise() *= scales;
  }
  if (shape == 3) points = multiply(points, weighted_normals(draws, columns, columns).transpose());
  return points;
}

}  // namespace

Values random_function(Draws& draws, const Values& x, Index outputs) {
  return kFunctions.at(draws.below(kFunctions.size()))(draws, x, outputs);
}

Values cheap_function(Draws& draws, const Values& x, Index outputs) {
  return kFunctions.at(draws.below(kCheapFunctions))(draws, x, outputs);
}

Values random_points(Draws& draws, Index rows, Index columns) {
  return random_function(draws, point_cloud(draws, rows, columns), columns);
}

Clusters random_clusters(Draws& draws, const Values& x, Index count) {
  Clusters clusters{.centres = pick_rows(x, draws.distinct(count, x.rows())),
                    .nearest = std::vector<Index>(x.rows())};
  const Values distances =
      powered_distances(x, clusters.centres, draws.setting("norm").log_uniform(0.5, 4));
  for (Index row = 0; row < x.rows(); ++row) distances.row(row).minCoeff(&clusters.nearest[row]);
  return clusters;
}

Values fourier_sum(Draws& draws, const Values& x, const Values& frequencies, Index outputs) {
  const Index waves = frequencies.cols();
  const Values phases = draws.uniforms(1, waves, 0, 2 * kPi);
  const Values amplitudes =
      draws.normals(waves, outputs) * std::sqrt(2 / static_cast<float>(waves));
  return multiply((multiply(x, frequencies).rowwise() + phases.row(0)).cos(), amplitudes);
}

}  // namespace priorfit::meta
