#include "meta/priors/draft.h"

#include <algorithm>
#include <cmath>

namespace priorfit::meta {
namespace {

struct Moments {
  float mean = 0;
  float deviation = 0;
};

/// Of the values whose `counted` is 1.
Moments moments_of(const Vector& values, const Vector& counted) {
  const float count = counted.sum();
  const float mean = (values * counted).sum() / count;
  const float variance = ((values - mean).square() * counted).sum() / (count - 1);
  return {.mean = mean, .deviation = std::max(1e-6F, std::sqrt(variance))};
}

}  // namespace

Vector cleaned(const Vector& values, Clamp clamp) {
  constexpr float kReach = 4;
  constexpr float kLimit = 100;
  const Vector every = Vector::Ones(values.size());
  const Moments all = moments_of(values, every);
  const Moments inner =
      moments_of(values, ((values - all.mean).abs() <= kReach * all.deviation).cast<float>());
  const float slack = clamp == Clamp::kSoft ? 1 : 0;
  Vector x = values.max(inner.mean - kReach * inner.deviation - slack * values.abs().log1p());
  x = x.min(inner.mean + kReach * inner.deviation + slack * x.abs().log1p());
  const Moments clamped = moments_of(x, every);
  return ((x - clamped.mean) / clamped.deviation).max(-kLimit).min(kLimit);
}

bool is_constant(const Vector& values) {
  return values.minCoeff<Eigen::PropagateNumbers>() == values.maxCoeff<Eigen::PropagateNumbers>();
}

Vector binned(const Vector& values, Vector boundaries) {
  std::ranges::sort(boundaries);
  return values.unaryExpr([&](float value) {
    return static_cast<float>(std::ranges::lower_bound(boundaries, value) - boundaries.begin());
  });
}

Vector random_values(Draws& draws, const Vector& values, Index count) {
  Vector drawn(count);
  for (float& value : drawn) value = values[draws.below(values.size())];
  return drawn;
}

Vector shuffled_codes(Draws& draws, const Vector& codes, Index levels) {
  const std::vector<Index> names = draws.distinct(levels, levels);
  return codes.unaryExpr(
      [&](float code) { return static_cast<float>(names[static_cast<size_t>(code)]); });
}

}  // namespace priorfit::meta
