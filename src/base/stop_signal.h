#pragma once

#include <atomic>
#include <limits>

#include "base/stopwatch.h"

namespace priorfit {

/// Tells running work to wind up, because the user asked or the deadline has passed.
struct StopSignal {
  const std::atomic<bool>* request = nullptr;
  Stopwatch clock;
  double deadline = std::numeric_limits<double>::infinity();  ///< Seconds on `clock`.
  /// False while a fit has no model yet. The deadline is then only a goal.
  bool binding = true;

  bool requested() const { return request != nullptr && request->load(std::memory_order_relaxed); }
  double seconds_left() const { return deadline - clock.seconds(); }
  bool raised() const { return requested() || (binding && seconds_left() <= 0); }
};

}  // namespace priorfit
