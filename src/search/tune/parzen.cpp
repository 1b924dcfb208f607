#include "search/tune/parzen.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace priorfit {
namespace {

double kernel(const Dimension& dimension, double bandwidth, double centre, double unit) {
  if (dimension.choices.empty()) {
    const double distance = (unit - centre) / bandwidth;
    const double spread = std::numbers::sqrt2 * bandwidth;
    const double inside = (std::erf(centre / spread) + std::erf((1 - centre) / spread)) / 2;
    return std::exp(-distance * distance / 2) * std::numbers::inv_sqrtpi / (spread * inside);
  }
  const auto count = static_cast<double>(dimension.choices.size());
  const double elsewhere = std::min(bandwidth, (count - 1) / count);
  return count * (dimension.choice_at(unit) == dimension.choice_at(centre)
                      ? 1 - elsewhere
                      : elsewhere / (count - 1));
}

}  // namespace

double Parzen::density(const Point& point) const {
  double sum = weights.back();
  for (size_t i = 0; i < centres.size(); ++i) {
    double product = weights[i];
    for (size_t j = 0; j < point.size(); ++j) {
      product *= kernel(space->dimensions()[j], bandwidths[j], centres[i].point[j], point[j]);
    }
    sum += product;
  }
  return sum / std::reduce(weights.begin(), weights.end());
}

Point Parzen::draw(Random& random, double widening) const {
  double left = random.uniform() * std::reduce(weights.begin(), weights.end());
  size_t chosen = 0;
  while (chosen < centres.size() && (left -= weights[chosen]) >= 0) ++chosen;
  Point point = space->draw(random);
  for (size_t j = 0; j < point.size() && chosen < centres.size(); ++j) {
    const double centre = centres[chosen].point[j];
    if (!space->dimensions()[j].choices.empty()) {
      if (random.uniform() >= bandwidths[j]) point[j] = centre;
      continue;
    }
    for (point[j] = -1; point[j] < 0 || point[j] > 1;) {
      point[j] = centre + widening * bandwidths[j] * random.normal();
    }
  }
  return point;
}

Point most_promising(const Parzen& good, const Parzen& bad, size_t candidates, double widening,
                     Random& random) {
  constexpr double kLeast = 1e-32;
  Point best;
  double best_ratio = 0;
  for (size_t i = 0; i < candidates; ++i) {
    Point point = good.draw(random, widening);
    const double ratio =
        std::max(good.density(point), kLeast) / std::max(bad.density(point), kLeast);
    if (ratio > best_ratio) {
      best = std::move(point);
      best_ratio = ratio;
    }
  }
  return best;
}

}  // namespace priorfit
