#pragma once

#include <cstddef>
#include <span>

namespace priorfit {

/// The position of the last of `sorted` that is not above `value`, or 0. It has no branches, which
/// random values would mispredict.
template <typename T>
size_t last_not_above(std::span<const T> sorted, T value) {
  size_t found = 0;
  for (size_t size = sorted.size(); size > 1; size -= size / 2) {
    found += (size / 2) & -static_cast<size_t>(sorted[found + size / 2] <= value);
  }
  return found;
}

}  // namespace priorfit
