#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "base/thread_pool.h"

namespace priorfit {

/// The loss of predictions for the validation rows. Threads may call it at once.
using Judge = std::function<double(const Matrix&)>;

struct Ensemble {
  std::vector<double> weights;  ///< One per candidate; they add up to 1.
  double loss = 0;
};

/// Greedy selection with replacement (Caruana et al. 2004): each step adds the candidate that gives
/// the average the lowest loss, and ties go to the earliest. One step picks the best candidate.
/// After the first, `out_of_time` may end it sooner.
Ensemble select_ensemble(std::span<const Matrix* const> candidates, const Judge& judge,
                         size_t steps, const std::function<bool()>& out_of_time, ThreadPool& pool);

}  // namespace priorfit
