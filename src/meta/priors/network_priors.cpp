// TabICLv1 (Qu et al. 2025) and TabPFNv1 (Hollmann et al. 2023).

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "meta/cell.h"
#include "meta/priors/activations.h"
#include "meta/priors/functions.h"
#include "meta/priors/network.h"

namespace priorfit::meta {
namespace {

Index three_way(Draws& draws) { return draws.weighted(choice_weights(draws, 3)); }

float draw_dropout(Draws& draws, double most) {
  const float a = draws.plain().uniform(0.1, 5);
  return static_cast<float>(most * draws.beta(a, draws.plain().uniform(0.1, 5)));
}

Vector random_codes(Draws& draws, Index rows, const Vector& weights) {
  Vector codes(rows);
  for (float& code : codes) code = static_cast<float>(draws.weighted(weights));
  return codes;
}

/// Capped at 10, and centred.
Vector zipf_column(Draws& draws, Index rows) {
  constexpr Index kCap = 10;
  const float exponent = draws.plain().uniform(2, 4);
  Vector weights = magnitude_to(Vector::LinSpaced(kCap, 1, kCap), -exponent);
  weights[kCap - 1] = std::pow(kCap - 0.5F, 1 - exponent) / (exponent - 1);  // The whole tail.
  const Vector codes = random_codes(draws, rows, weights);
  return codes - codes.mean();
}

Values tabicl_causes(Draws& draws, Index rows, Index columns) {
  const Index kind = three_way(draws);
  if (kind == 2) return draws.uniforms(rows, columns, 0, 1);
  Values x = draws.coin() ? shifted_normals(draws, rows, columns) : draws.normals(rows, columns);
  const Vector passed = draws.uniforms(3, 1, 0, 0.66);
  for (Index j = 0; j < columns; ++j) {
    if (kind == 0 || !draws.coin(passed[0])) continue;
    if (!draws.coin(passed[1])) {
      const Vector weights = draws.uniforms(draws.plain().integer(2, 21), 1, 0, 1);
      x.col(j) = standardized(random_codes(draws, rows, weights));
    } else {
      x.col(j) =
          draws.coin(passed[2]) ? Vector(draws.uniforms(rows, 1, 0, 1)) : zipf_column(draws, rows);
    }
  }
  return x;
}

Values random_wave(Draws& draws, const Values& x) {
  constexpr Index kTerms = 256;
  const Vector frequencies = draws.uniforms(kTerms, 1, 0, kTerms);
  const Vector phases = draws.uniforms(kTerms, 1, 0, 2 * std::numbers::pi);
  Vector amplitudes = magnitude_to(frequencies, -draws.plain().log_uniform(0.7, 3));
  amplitudes *= draws.normals(kTerms, 1) / amplitudes.matrix().norm();
  Values z = standardized(x, 1e-6F);
  for (Index j = 0; j < z.cols(); ++j) {
    Vector sum = Vector::Zero(z.rows());
    for (Index k = 0; k < kTerms; ++k) {
      sum += amplitudes[k] * (frequencies[k] * z.col(j) + phases[k]).sin();
    }
    z.col(j) = sum;
  }
  return z;
}

/// The base curves, the root of the magnitude, and ten waves.
constexpr Index kActivationEntries = 28;

Values tabicl_activation(Draws& draws, Index entry, const Values& x) {
  const float scale = std::exp(2 * draws.normal());
  const Values z = scale * (standardized(x, 1e-6F) + draws.normal());
  const std::span<const Curve> curves = base_curves();
  if (entry < std::ssize(curves)) return z.unaryExpr(curves[entry]);
  return entry == std::ssize(curves) ? z.abs().sqrt() : random_wave(draws, z);
}

Sample tabicl_network(Draws& draws, Shape shape) {
  // As many slots again stand for any entry.
  const Vector slots = choice_weights(draws, 2 * kActivationEntries);
  const float dropout = draw_dropout(draws, 0.9);
  const auto draw_activation = [&]() -> Activation {
    Index entry = draws.weighted(slots);
    if (entry >= kActivationEntries) entry = draws.below(kActivationEntries);
    return [&draws, entry](const Values& x) { return tabicl_activation(draws, entry, x); };
  };
  return sample_network(
      draws, shape,
      {.layers = 2 + std::lround(scale_between(draws, 1, 6)),
       .width = 4 + std::lround(scale_between(draws, 5, 130)),
       .causes = 1 + std::lround(scale_between(draws, 1, 12)),
       .dropout = dropout,
       .kept = std::sqrt(1 - dropout),
       .draw_causes = [&](Index rows,
                          Index columns) { return tabicl_causes(draws, rows, columns); },
       .draw_activation = draw_activation});
}

/// What one tree predicts when it is fitted to `outputs` columns of noise. Its splits come from our
/// booster, on one such column.
Values noise_tree(Draws& draws, const Values& x, Index outputs, Index depth) {
  constexpr float kLearningRate = 0.3;
  MetaTask task{.features = Matrix(x.rows(), x.cols()), .levels = std::vector<size_t>(x.cols())};
  std::ranges::copy(x.reshaped(), task.features.values().begin());
  while (std::ssize(task.target) < x.rows()) task.target.push_back(draws.normal());
  task.training = task.validation = row_range(0, x.rows());
  const Config tree{.params = {{"num_iterations", 1.0},
                               {"max_depth", static_cast<double>(depth)},
                               {"min_data_in_leaf", 1.0},
                               {"lambda_l2", 1.0}}};
  const Matrix fitted = fit_cell(task, tree, 0).validation;
  std::map<double, std::vector<Index>> leaves;
  for (size_t row = 0; row < fitted.rows(); ++row) {
    leaves[fitted(row, 0)].push_back(static_cast<Index>(row));
  }
  Values y = Values::Zero(x.rows(), outputs);
  for (const auto& [value, rows] : leaves) {
    const auto count = static_cast<float>(rows.size());
    const Values leaf = kLearningRate * std::sqrt(count) / (count + 1) * draws.normals(1, outputs);
    for (const Index row : rows) y.row(row) = leaf;
  }
  return y;
}

Sample tabicl_trees(Draws& draws, Shape shape) {
  const auto up_to_four = [&](Index least) {
    return std::min<Index>(4, least + static_cast<Index>(draws.exponential(2)));
  };
  const Noise noise(draws);
  const Index hidden = draws.plain().integer(1, 3);
  const Index width = draws.plain().integer(3, 10);
  const Values causes = tabicl_causes(draws, shape.rows, shape.features);
  Values x = causes;
  for (Index stage = 0; stage <= hidden; ++stage) {
    const Index depth = up_to_four(2);
    Values sum = Values::Zero(shape.rows, stage < hidden ? width : 1);
    for (Index trees = up_to_four(1); trees > 0; --trees) {
      sum += noise_tree(draws, x, sum.cols(), depth);
    }
    x = stage > 0 ? noise.added_to(draws, sum) : sum;
  }
  return {.features = causes, .target = x};
}

Sample tabpfn_network(Draws& draws, Shape shape) {
  const auto gamma = [&](double most_shape, double most_mean) {
    const float form = draws.plain().log_uniform(1, most_shape);
    const float mean = draws.plain().uniform(0, most_mean);
    return std::lround(draws.gamma(form) * mean / form);
  };
  const Curve curve = base_curves()[three_way(draws)];
  const float dropout = draw_dropout(draws, 0.6);
  Sample sample = sample_network(
      draws, shape,
      {.layers = 2 + gamma(2, 3),
       .width = 4 + gamma(3, 100),
       .causes = 2 + gamma(3, 7),
       .dropout = dropout,
       .kept = 1 - std::sqrt(dropout),
       .draw_causes = [&](Index rows,
                          Index columns) { return shifted_normals(draws, rows, columns); },
       .draw_activation = [curve]() -> Activation {
         return [curve](const Values& x) -> Values { return x.unaryExpr(curve); };
       }});
  float* first = sample.features.data();
  std::rotate(first, first + shape.rows * draws.below(shape.features),
              first + sample.features.size());
  return sample;
}

Sample tabpfn_process(Draws& draws, Shape shape) {
  constexpr Index kWaves = 256;
  constexpr std::array kNoiseVariances{1e-5F, 1e-4F, 1e-2F};
  const Values x = draws.normals(shape.rows, shape.features);
  const float length = scale_between(draws, 1e-5, 10);
  Vector y = fourier_sum(draws, x, draws.normals(shape.features, kWaves) / length, 1);
  y *= std::sqrt(scale_between(draws, 1e-5, 10));
  const float noise = std::sqrt(kNoiseVariances.at(three_way(draws)));
  return {.features = x, .target = y + noise * draws.normals(shape.rows, 1)};
}

enum class Finish : uint8_t { kTabicl, kTabpfn };

Vector to_category(Draws& draws, const Vector& values, Finish finish) {
  Index levels = std::max<Index>(2, std::lround(draws.exponential(10)));
  if (finish == Finish::kTabpfn) {
    levels = draws.coin() ? 2 : std::lround(draws.plain().uniform(2, static_cast<double>(levels)));
  }
  Vector codes = binned(values, random_values(draws, values, levels - 1));
  if (draws.coin(0.7)) codes = shuffled_codes(draws, codes, levels);
  return draws.coin() ? -codes : codes;
}

std::optional<Draft> finish_sample(Draws& draws, const Sample& sample, Shape shape, Finish finish) {
  if (!sample.features.allFinite() || !sample.target.allFinite()) return std::nullopt;
  const bool tabpfn = finish == Finish::kTabpfn;
  const float category_share = draws.coin(0.2) ? draws.plain().uniform(0, 1) : 0;
  Draft draft{.target = standardized(sample.target, 1e-6F)};
  for (const Vector values : sample.features.colwise()) {
    DraftColumn column{.categorical = draws.coin(category_share)};
    column.values = column.categorical ? to_category(draws, values, finish)
                                       : cleaned(values, tabpfn ? Clamp::kSoft : Clamp::kHard);
    if (tabpfn) column.values *= 100 / static_cast<float>(shape.features);
    if (!tabpfn && is_constant(column.values)) return std::nullopt;
    draft.columns.push_back(std::move(column));
  }
  if (shape.classes > 0) {
    const Vector boundaries = tabpfn || draws.coin()
                                  ? random_values(draws, draft.target, shape.classes - 1)
                                  : Vector(draws.normals(shape.classes - 1, 1));
    draft.target = shuffled_codes(draws, binned(draft.target, boundaries), shape.classes);
  }
  return draft;
}

}  // namespace

std::optional<Draft> draw_tabicl_v1(Draws& draws, Shape shape) {
  const Sample sample = draws.coin(0.7) ? tabicl_network(draws, shape) : tabicl_trees(draws, shape);
  return finish_sample(draws, sample, shape, Finish::kTabicl);
}

std::optional<Draft> draw_tabpfn_v1(Draws& draws, Shape shape) {
  const double process_chance = 1 / (1 + std::exp(draws.plain().uniform(2, 10) - 1));
  const Sample sample =
      draws.coin(process_chance) ? tabpfn_process(draws, shape) : tabpfn_network(draws, shape);
  return finish_sample(draws, sample, shape, Finish::kTabpfn);
}

}  // namespace priorfit::meta
