#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "priorfit/error.h"

namespace priorfit {

constexpr size_t kMegabyte = 1'000'000;
constexpr size_t kGigabyte = 1000 * kMegabyte;

/// Something was not started, since it would take too much memory.
class OutOfRoom : public InputError {
 public:
  using InputError::InputError;
};

/// What the whole process may hold: the least of what was asked for, the container's limit and the
/// machine's memory. A limit on its address space counts too.
class MemoryLimit {
 public:
  MemoryLimit() : MemoryLimit(std::nullopt) {}
  explicit MemoryLimit(std::optional<size_t> asked);

  size_t bytes() const { return std::min(resident_, mapped_); }
  /// Bytes that the process can still take.
  size_t left() const;
  /// Whether so little is left that work should wind up.
  bool nearly_reached() const;
  bool allows(size_t bytes) const;
  /// Throws OutOfRoom, naming `what`, unless it `allows` them.
  void require(size_t bytes, std::string_view what) const;

 private:
  size_t resident_;
  size_t mapped_;
};

/// Hands freed memory back to the system. The allocator would keep it, and it would count as held.
void return_freed_memory();

/// "120 MB", "2.5 GB".
std::string size_text(size_t bytes);

}  // namespace priorfit
