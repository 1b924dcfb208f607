#include "features/prep/rank_correlation.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "features/sorted_sample.h"
#include "model/binning.h"

namespace priorfit {

RankCorrelation::RankCorrelation(std::span<const double> target) : ranks_(target.size()) {
  const std::vector<double> sorted = sorted_sample(target);
  std::ranges::transform(target, ranks_.begin(), [&](double value) {
    const auto equal = std::ranges::equal_range(sorted, value);
    return static_cast<double>(equal.begin() - sorted.begin()) +
           static_cast<double>(equal.size()) / 2;
  });
}

double RankCorrelation::operator()(std::span<const uint8_t> bins) const {
  std::array<double, kMaxBins> counts{};
  std::array<double, kMaxBins> sums{};
  double target_squares = 0;
  for (size_t row = 0; row < bins.size(); ++row) {
    ++counts[bins[row]];
    sums[bins[row]] += ranks_[row];
    if (bins[row] > 0) target_squares += ranks_[row] * ranks_[row];
  }
  double rows = 0;
  double target_sum = 0;
  double squares = 0;
  double products = 0;
  for (size_t bin = 1; bin < kMaxBins; ++bin) {
    const double rank = rows + counts[bin] / 2;
    rows += counts[bin];
    target_sum += sums[bin];
    squares += counts[bin] * rank * rank;
    products += rank * sums[bin];
  }
  const double variances =
      (squares - rows * rows * rows / 4) * (target_squares - target_sum * target_sum / rows);
  return variances > 0 ? (products - target_sum * rows / 2) / std::sqrt(variances) : 0;
}

}  // namespace priorfit
