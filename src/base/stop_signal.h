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

  bool requested() const { return request != nullptr && request->load(std::memory_order_relaxed); }
  bool raised() const { return requested() || clock.seconds() >= deadline; }
};

}  // namespace priorfit
