#include "meta/priors/network.h"

#include <algorithm>
#include <cmath>

namespace priorfit::meta {
namespace {

Values block_weights(Draws& draws, Index inputs, Index outputs, float scale) {
  const Index blocks =
      1 + draws.below(static_cast<Index>(std::ceil(std::sqrt(std::min(inputs, outputs)))));
  const Index height = inputs / blocks;
  const Index width = outputs / blocks;
  Values weights = Values::Zero(inputs, outputs);
  for (Index b = 0; b < blocks; ++b) {
    weights.block(b * height, b * width, height, width) = draws.normals(height, width);
  }
  const float filled =
      static_cast<float>(blocks * height * width) / static_cast<float>(weights.size());
  return weights * scale / std::sqrt(filled);
}

/// Reads the target and the features off the hidden units.
Sample read_units(Draws& draws, const Values& units, Index features) {
  const Index last = units.cols() - 1;
  const bool target_last = draws.coin();
  std::vector<Index> chosen;
  if (draws.coin()) {
    const Index first = draws.below(last - features);
    chosen = draws.distinct(features + 1, features + 1);
    for (Index& unit : chosen) unit += first;
  } else {
    chosen = draws.distinct(features + 1, last);
  }
  const Index target = target_last ? last : chosen.back();
  chosen.pop_back();
  if (draws.coin()) std::ranges::sort(chosen);
  return {.features = pick_columns(units, chosen), .target = units.col(target)};
}

}  // namespace

float scale_between(Draws& draws, double low, double high) {
  const float mean = draws.plain().log_uniform(low, high);
  const float deviation = mean * draws.plain().log_uniform(0.01, 1);
  float value = 0;
  while (value <= 0) value = mean + deviation * draws.normal();
  return value;
}

Values shifted_normals(Draws& draws, Index rows, Index columns) {
  Values x = draws.normals(rows, columns);
  for (Index j = 0; j < columns; ++j) {
    const float mean = draws.normal();
    x.col(j) = mean + std::abs(mean * draws.normal()) * x.col(j);
  }
  return x;
}

Vector choice_weights(Draws& draws, Index count) {
  Vector logits = draws.uniforms(count, 1, -5, 6);
  logits[0] = 1;
  return logits.exp();
}

Noise::Noise(Draws& draws) : deviation_(scale_between(draws, 1e-4, 0.3)), by_unit_(draws.coin()) {}

Values Noise::added_to(Draws& draws, const Values& x) const {
  Values noise = deviation_ * draws.normals(x.rows(), x.cols());
  if (by_unit_) noise.rowwise() *= draws.normals(1, x.cols()).row(0);
  return x + noise;
}

Sample sample_network(Draws& draws, Shape shape, const NetworkLaw& law) {
  const bool causal = draws.coin();
  const bool blockwise = draws.coin();
  const float scale = scale_between(draws, 0.01, 10);
  const Noise noise(draws);
  const auto linear = [&](const Values& x, Index outputs, bool first) -> Values {
    Values weights = blockwise ? block_weights(draws, x.cols(), outputs, scale)
                               : scale * draws.normals(x.cols(), outputs);
    if (!blockwise && !first) {
      weights *= (draws.uniforms(x.cols(), outputs, 0, 1) >= law.dropout).cast<float>() / law.kept;
    }
    const double bound = 1 / std::sqrt(x.cols());
    return multiply(x, weights).rowwise() + draws.uniforms(1, outputs, -bound, bound).row(0);
  };
  const auto block = [&](const Values& x, Index outputs) {
    return noise.added_to(draws, linear(law.draw_activation()(x), outputs, false));
  };

  const Index width = causal ? std::max(law.width, 2 * shape.features + 1) : law.width;
  const Values causes = law.draw_causes(shape.rows, causal ? law.causes : shape.features);
  std::vector<Values> layers{linear(causes, width, true)};
  while (std::ssize(layers) < law.layers) layers.push_back(block(layers.back(), width));
  if (!causal) return {.features = causes, .target = block(layers.back(), 1)};
  return read_units(draws, side_by_side(std::span(layers).subspan(1)), shape.features);
}

}  // namespace priorfit::meta
