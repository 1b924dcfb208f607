#pragma once

#include <cstddef>
#include <cstdint>

#include "base/simd.h"

namespace priorfit::nn {

enum class Precision : uint8_t { kFloat32, kBfloat16 };

constexpr size_t bytes_of(Precision precision) { return precision == Precision::kFloat32 ? 4 : 2; }

/// Consecutive members of an ensemble.
struct Members {
  size_t first = 0;
  size_t count = 1;
};

/// A view of numbers shaped (members, rows, columns), in memory that a device owns.
///
/// Rows are padded to whole vectors with zeros, and every operation keeps them zero, so kernels
/// need no tails. A tensor of one member stands for all of them.
struct Tensor {
  void* data = nullptr;  ///< Null for a part that a layer lacks.
  size_t members = 1;
  size_t rows = 1;
  size_t columns = 0;
  Precision precision = Precision::kFloat32;

  explicit operator bool() const { return data != nullptr; }
  size_t stride() const { return round_up(columns, kVectorLanes); }
  /// Padding included.
  size_t size() const { return members * rows * stride(); }
  size_t bytes() const { return size() * bytes_of(precision); }

  /// Null if the tensor is.
  template <typename T = float>
  T* row(size_t member, size_t index = 0) const {
    if (data == nullptr) return nullptr;
    return static_cast<T*>(data) + ((members == 1 ? 0 : member) * rows + index) * stride();
  }

  Tensor slice(Members range) const {
    if (members == 1) return *this;
    Tensor part = *this;
    part.data = static_cast<std::byte*>(data) + range.first * (bytes() / members);
    part.members = range.count;
    return part;
  }

  /// All members' rows as those of one.
  Tensor stacked() const {
    return {.data = data, .rows = members * rows, .columns = columns, .precision = precision};
  }

  /// The same shape, with no memory yet.
  Tensor shape(Precision wanted = Precision::kFloat32) const {
    return {.members = members, .rows = rows, .columns = columns, .precision = wanted};
  }
};

}  // namespace priorfit::nn
