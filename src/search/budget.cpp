#include "search/budget.h"

#include <algorithm>
#include <cmath>

#include "base/thread_pool.h"

namespace priorfit {

Budget::Budget(double work, const StopSignal& stop, size_t threads)
    : work_(work),
      stop_(stop),
      start_(stop.clock.seconds()),
      nominal_pace_(static_cast<double>(std::min(threads, available_cores()))) {}

double Budget::default_work(const Dataset& data) {
  constexpr double kWork = 19;
  constexpr double kRows = 10'000;
  constexpr double kFeatures = 100;
  const double width = std::max(1.0, static_cast<double>(data.features.columns()) / kFeatures);
  return kWork * std::sqrt(width * static_cast<double>(data.training_rows) / kRows);
}

double Budget::left() const {
  if (std::isinf(stop_.deadline)) return work_ - spent_;
  // The nominal pace counts as much as this many seconds of the measured one.
  constexpr double kPriorSeconds = 0.2;
  const double now = stop_.clock.seconds();
  const double pace = (spent_ + kPriorSeconds * nominal_pace_) / (now - start_ + kPriorSeconds);
  return std::min(work_ - spent_, pace * std::max(0.0, stop_.deadline - now));
}

double Budget::fraction_spent() const {
  return std::min(1.0, std::max(spent_ / work_, stop_.clock.seconds() / stop_.deadline));
}

size_t choose_folds(size_t rows, double fit_work, double budget) {
  constexpr size_t kLargeTable = 200'000;
  constexpr size_t kSmallTable = 5000;  // Its holdout would be too small to choose by.
  if (rows >= kLargeTable) return 1;
  // k folds cost as much as k - 1 fits on all rows.
  if (3 * 7 * fit_work <= budget) return 8;
  return 3 * fit_work <= budget || rows < kSmallTable ? 4 : 1;
}

}  // namespace priorfit
