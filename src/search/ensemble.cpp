#include "search/ensemble.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace priorfit {

Ensemble select_ensemble(std::span<const Matrix* const> candidates, const Judge& judge,
                         size_t steps, const std::function<bool()>& out_of_time, ThreadPool& pool) {
  if (candidates.size() == 1) steps = 1;
  Ensemble ensemble{.weights = std::vector<double>(candidates.size())};
  Matrix sum(candidates.front()->rows(), candidates.front()->columns());
  std::vector<double> losses(candidates.size());
  size_t taken = 0;
  while (taken < steps && (taken == 0 || !out_of_time())) {
    ++taken;
    pool.for_each(candidates.size(), [&](size_t i) {
      Matrix average = sum;
      std::ranges::transform(
          sum.values(), candidates[i]->values(), average.values().begin(),
          [count = static_cast<double>(taken)](double a, double b) { return (a + b) / count; });
      const double loss = judge(average);
      losses[i] = std::isnan(loss) ? std::numeric_limits<double>::infinity() : loss;
    });
    const auto best = static_cast<size_t>(std::ranges::min_element(losses) - losses.begin());
    std::ranges::transform(sum.values(), candidates[best]->values(), sum.values().begin(),
                           std::plus());
    ++ensemble.weights[best];
    ensemble.loss = losses[best];
  }
  for (double& weight : ensemble.weights) weight /= static_cast<double>(taken);
  return ensemble;
}

}  // namespace priorfit
