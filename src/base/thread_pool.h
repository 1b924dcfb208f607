#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>

#include "base/simd.h"

namespace tf {
class Executor;
}

namespace priorfit {

/// The cores that this process may run on, and that its container's quota covers.
size_t available_cores();

/// The threads that a `threads` option asks for; zero means `available_cores()`.
size_t thread_count(int option);

/// Threads owned by one fit or prediction and joined when it ends, so none outlives it into a fork.
///
/// Loops nest. The caller always works on its own loop, and only threads with nothing else to do
/// join it: many small fits get a thread each, and one large fit gets them all.
class ThreadPool {
 public:
  /// `threads` counts the caller.
  explicit ThreadPool(size_t threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  size_t size() const { return size_; }
  /// How many threads a loop started now would get. It varies, so no result may depend on it.
  size_t available() const { return 1 + idle_.load(std::memory_order_relaxed); }

  /// Calls `body(i)` for each i below `count`. If calls throw, rethrows that of the lowest i.
  template <typename Body>
  void for_each(size_t count, const Body& body) {
    if (count > 1 && size_ > 1) {
      share(count, std::cref(body));
    } else {
      for (size_t i = 0; i < count; ++i) body(i);
    }
  }

  /// Calls `body(begin, end)` for consecutive ranges of `chunk` items.
  template <typename Body>
  void for_chunks(size_t count, size_t chunk, const Body& body) {
    for_each(divide_up(count, chunk),
             [&](size_t i) { body(i * chunk, std::min(count, (i + 1) * chunk)); });
  }

 private:
  void share(size_t count, const std::function<void(size_t)>& body);
  bool claim_idle_thread();

  size_t size_;
  std::atomic<size_t> idle_;
  std::unique_ptr<tf::Executor> executor_;
};

}  // namespace priorfit
