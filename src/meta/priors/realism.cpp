#include "meta/priors/realism.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace priorfit::meta {
namespace {

/// Of the columns that get a trait: none in half of the tables.
float share_of_columns(Draws& draws, double most) {
  return draws.coin() ? draws.plain().uniform(0, most) : 0;
}

Vector skewed(Draws& draws, const Vector& values, double most) {
  constexpr float kReach = 6;
  return (draws.plain().uniform(0.2, most) * standardized(values).min(kReach)).exp();
}

Vector rounded(Draws& draws, const Vector& values) {
  const float step = column_deviations(values)[0] / draws.plain().log_uniform(0.7, 20) + 1e-30F;
  return (values / step).round() * step;
}

/// Levels of very unequal sizes, each for a stretch of the values, in no order.
Vector many_levels(Draws& draws, const Vector& values) {
  const Index levels = draws.plain().log_integer(10, std::max<Index>(11, values.size() / 8));
  Vector sorted = values;
  std::ranges::sort(sorted);
  const float unevenness = draws.plain().uniform(0.5, 2);
  const Vector sizes = (unevenness * draws.normals(levels, 1)).exp();
  const float rows_per_size = static_cast<float>(values.size() - 1) / sizes.sum();
  Vector boundaries(levels - 1);
  float rank = 0;
  for (Index level = 0; level + 1 < levels; ++level) {
    rank += sizes[level] * rows_per_size;
    boundaries[level] = sorted[std::min(static_cast<Index>(rank), values.size() - 1)];
  }
  return shuffled_codes(draws, binned(values, boundaries), levels);
}

/// At random, or the more often the greater the value.
void blank_some(Draws& draws, Vector& values) {
  const float rate = draws.plain().log_uniform(0.01, 0.5);
  const float slope = draws.coin() ? 0 : 1.5F * draws.normal();
  const Vector odds = rate / (1 - rate) * (slope * standardized(values)).exp();
  for (Index row = 0; row < values.size(); ++row) {
    if (draws.coin(1 - 1 / (1 + odds[row]))) values[row] = std::numeric_limits<float>::quiet_NaN();
  }
}

void add_target_noise(Draws& draws, Vector& target, Index classes) {
  if (classes == 0) {
    const float deviation = draws.plain().log_uniform(0.05, 1);
    target += deviation * draws.normals(target.size(), 1);
    return;
  }
  const float share = draws.plain().log_uniform(0.01, 0.3);
  const Vector others = random_values(draws, target, target.size());
  target = (draws.uniforms(target.size(), 1, 0, 1) < share).select(others, target);
}

}  // namespace

void add_realism(Draws& draws, Draft& draft, Shape shape) {
  const float skewing = share_of_columns(draws, 0.8);
  const float rounding = share_of_columns(draws, 1);
  const float levelling = share_of_columns(draws, 0.3);
  const float blanking = share_of_columns(draws, 0.5);
  for (auto& [values, categorical] : draft.columns) {
    if (!categorical && draws.coin(levelling)) {
      values = many_levels(draws, values);
      categorical = true;
    }
    if (!categorical && draws.coin(skewing)) values = skewed(draws, values, 1.5);
    if (!categorical && draws.coin(rounding)) values = rounded(draws, values);
    if (draws.coin(blanking)) blank_some(draws, values);
  }
  if (draws.coin()) add_target_noise(draws, draft.target, shape.classes);
  if (shape.classes == 0) {
    draft.target = standardized(draws.coin(0.3) ? skewed(draws, draft.target, 0.7) : draft.target);
  }
}

void unbalance(Draws& draws, Draft& draft, Shape shape) {
  const Vector weights = draws.uniforms(shape.classes, 1, -4, 0).exp();
  // The first rows to arrive, when each waits for a time that its class's weight shortens.
  std::multimap<float, Index> arrivals;
  for (Index row = 0; row < draft.target.size(); ++row) {
    arrivals.emplace(draws.exponential(1 / weights[static_cast<Index>(draft.target[row])]), row);
  }
  std::vector<Index> kept;
  for (const auto& [time, row] : arrivals) kept.push_back(row);
  kept.resize(shape.rows);
  std::ranges::sort(kept);
  draft.target = pick_rows(draft.target, kept);
  for (DraftColumn& column : draft.columns) column.values = pick_rows(column.values, kept);
}

}  // namespace priorfit::meta
