#include "meta/select/climb.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace priorfit::meta {

uint32_t climb_step(Objective& objective, std::span<const uint32_t> selected,
                    std::span<const double> costs) {
  const std::vector<int64_t> gains = objective.gains();
  std::vector<std::pair<double, double>> merits(gains.size());
  for (size_t config = 0; config < gains.size(); ++config) {
    const auto gain = static_cast<double>(gains[config]);
    const double cost = costs.empty() ? 1 : costs[config];
    merits[config] = {gain > 0 ? gain / cost : gain * cost, -cost};
  }
  for (const uint32_t config : selected) {
    merits[config].first = -std::numeric_limits<double>::infinity();
  }
  const auto best = static_cast<uint32_t>(std::ranges::max_element(merits) - merits.begin());
  objective.add(best);
  return best;
}

}  // namespace priorfit::meta
