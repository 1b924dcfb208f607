#include "features/sorted_sample.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "base/simd.h"

namespace priorfit {

std::vector<double> sorted_sample(std::span<const double> values) {
  constexpr size_t kSampleRows = 200'000;
  const size_t step = std::max<size_t>(divide_up(values.size(), kSampleRows), 1);
  Random random(0);
  std::vector<double> sample;
  sample.reserve(values.size() / step);
  for (size_t row = 0; row + step <= values.size(); row += step) {
    const double value = values[step == 1 ? row : row + random.below(step)];
    if (!std::isnan(value)) sample.push_back(value);
  }
  hwy::VQSort(sample.data(), sample.size(), hwy::SortAscending());
  return sample;
}

double quantile(std::span<const double> sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - static_cast<double>(below));
}

}  // namespace priorfit
