#include "metrics/ranking.h"

#include <hwy/contrib/sort/vqsort.h>

#include <bit>
#include <limits>
#include <vector>

namespace priorfit {

RankingScores rank(std::span<const double> scores, const Labels& labels, size_t positive,
                   size_t begin, size_t end) {
  // Scores are probabilities, and the bits of non-negative doubles sort as the doubles do.
  // The weight is part of the key, so that ties are always summed in one order.
  std::vector<hwy::uint128_t> rows(end - begin);
  for (size_t row = begin; row < end; ++row) {
    const bool hit = labels.values[row] == static_cast<double>(positive);
    rows[row - begin].hi = std::bit_cast<uint64_t>(scores[row] + 0.0);
    rows[row - begin].lo =
        std::bit_cast<uint64_t>(hit ? labels.weights[row] : -labels.weights[row]);
  }
  hwy::VQSort(rows.data(), rows.size(), hwy::SortDescending());

  double hits = 0;
  double misses = 0;
  RankingScores areas;
  for (size_t i = 0; i < rows.size();) {
    const double hits_before = hits;
    const double misses_before = misses;
    for (const uint64_t tied = rows[i].hi; i < rows.size() && rows[i].hi == tied; ++i) {
      const auto signed_weight = std::bit_cast<double>(rows[i].lo);
      hits += std::max(signed_weight, 0.0);
      misses += std::max(-signed_weight, 0.0);
    }
    areas.roc_auc += (misses - misses_before) * (hits + hits_before) / 2;
    if (hits > 0) areas.average_precision += (hits - hits_before) * hits / (hits + misses);
  }
  constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();
  if (hits == 0 || misses == 0) return {.roc_auc = kUndefined, .average_precision = kUndefined};
  return {.roc_auc = areas.roc_auc / (hits * misses),
          .average_precision = areas.average_precision / hits};
}

}  // namespace priorfit
