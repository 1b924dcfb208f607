#include "base/thread_pool.h"

#include <sched.h>

#include <exception>
#include <mutex>
#include <taskflow/taskflow.hpp>
#include <thread>

#include "base/container_limits.h"
#include "base/error.h"

namespace priorfit {
namespace {

class Loop {
 public:
  Loop(size_t count, const std::function<void(size_t)>& body) : count_(count), body_(&body) {}

  /// Runs items until none is left to start.
  void work() {
    for (size_t i = next_++; i < count_; i = next_++) {
      try {
        (*body_)(i);
      } catch (...) {
        const std::scoped_lock lock(mutex_);
        if (!error_ || i < error_index_) {
          error_ = std::current_exception();
          error_index_ = i;
        }
      }
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  size_t count_;
  const std::function<void(size_t)>* body_;
  std::atomic<size_t> next_ = 0;
  std::mutex mutex_;
  std::exception_ptr error_;
  size_t error_index_ = 0;
};

/// Loops inside a tree last microseconds, less than a sleep and a wake-up, so yield for a while.
void wait_for_zero(const std::atomic<size_t>& counter) {
  constexpr int kYields = 2000;
  for (int i = 0; i < kYields && counter != 0; ++i) std::this_thread::yield();
  for (size_t seen = counter; seen != 0; seen = counter) counter.wait(seen);
}

}  // namespace

size_t available_cores() {
  cpu_set_t cores;
  const size_t allowed = sched_getaffinity(0, sizeof cores, &cores) == 0
                             ? CPU_COUNT(&cores)
                             : std::max(1U, std::thread::hardware_concurrency());
  return std::min(allowed, container_limits().cores);
}

size_t thread_count(int option) {
  constexpr int kMaxThreads = 1024;
  if (option < 0 || option > kMaxThreads) {
    reject("the number of threads must be from 0 to {}, but is {}", kMaxThreads, option);
  }
  return option == 0 ? available_cores() : static_cast<size_t>(option);
}

ThreadPool::ThreadPool(size_t threads)
    : size_(threads),
      idle_(size_ - 1),
      executor_(size_ > 1 ? std::make_unique<tf::Executor>(size_ - 1) : nullptr) {}

ThreadPool::~ThreadPool() = default;

bool ThreadPool::claim_idle_thread() {
  size_t idle = idle_;
  while (idle > 0 && !idle_.compare_exchange_weak(idle, idle - 1)) {
  }
  return idle > 0;
}

void ThreadPool::share(size_t count, const std::function<void(size_t)>& body) {
  Loop loop(count, body);
  // Shared, because the last helper notifies after the caller may have seen zero and left.
  const auto helpers = std::make_shared<std::atomic<size_t>>(0);
  for (size_t i = 1; i < count && claim_idle_thread(); ++i) {
    ++*helpers;
    executor_->silent_async([this, &loop, helpers] {
      loop.work();
      ++idle_;
      if (--*helpers == 0) helpers->notify_one();
    });
  }
  loop.work();
  wait_for_zero(*helpers);
  loop.rethrow();
}

}  // namespace priorfit
