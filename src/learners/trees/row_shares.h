#pragma once

#include <algorithm>
#include <cstddef>

#include "base/thread_pool.h"

namespace priorfit {

/// A leaf's rows, divided among the threads that are free now. Only exact integer results may come
/// of it, since the number of shares varies from run to run.
class RowShares {
 public:
  /// `cost` is about the cycles that one row takes.
  RowShares(size_t rows, size_t cost, ThreadPool& pool)
      : rows_(rows),
        count_(rows * cost < 2 * kLeastCycles
                   ? 1
                   : std::min(rows * cost / kLeastCycles, pool.available())),
        pool_(&pool) {}

  size_t count() const { return count_; }
  size_t begin(size_t share) const {
    return count_ == 1 ? rows_ * share : rows_ * share / count_;  // A division is slow.
  }

  /// Calls `body(share, begin, end)`.
  template <typename Body>
  void run(const Body& body) const {
    pool_->for_each(count_, [&](size_t share) { body(share, begin(share), begin(share + 1)); });
  }

 private:
  /// Less than this is not worth waking a thread for.
  static constexpr size_t kLeastCycles = 60'000;

  size_t rows_;
  size_t count_;
  ThreadPool* pool_;
};

}  // namespace priorfit
