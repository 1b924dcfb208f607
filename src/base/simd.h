#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>

namespace priorfit {

/// Bytes in the widest vector of any compiled target.
constexpr size_t kVectorBytes = 64;
/// 32-bit lanes in that vector.
constexpr size_t kVectorLanes = kVectorBytes / 4;

template <typename T>
using AlignedVector = hwy::AlignedVector<T>;

constexpr size_t divide_up(size_t size, size_t unit) { return (size + unit - 1) / unit; }
constexpr size_t round_up(size_t size, size_t unit) { return divide_up(size, unit) * unit; }

}  // namespace priorfit
