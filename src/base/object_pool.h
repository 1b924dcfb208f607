#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace priorfit {

/// Lends objects to threads, making a new one only when all are out.
template <typename T>
class ObjectPool {
 public:
  /// The object comes back when the pointer dies, which must be before the pool does.
  std::unique_ptr<T, std::function<void(T*)>> borrow() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) {
      idle_.reserve(all_.size() + 1);  // So that giving back cannot throw.
      idle_.push_back(all_.emplace_back(std::make_unique<T>()).get());
    }
    T* lent = idle_.back();
    idle_.pop_back();
    return {lent, [this](T* object) {
              const std::scoped_lock returning(mutex_);
              idle_.push_back(object);
            }};
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<T>> all_;
  std::vector<T*> idle_;
};

}  // namespace priorfit
