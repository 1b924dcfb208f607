#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "learners/trees/kernels/gradient.h"

namespace priorfit {

/// A column of few bins is also kept as flags: a bit for each bin, in a row-major array of bits.
struct FlagRange {
  uint32_t first = 0;
  uint8_t count = 0;  ///< Zero if the column has no flags.
  uint8_t first_bin = 0;

  size_t end() const { return size_t{first} + count; }
};

/// Some rows, with the row-major bins and the gradients of all. Kernels may read a whole vector
/// from any column of a row.
struct RowSet {
  std::span<const uint32_t> rows;
  const uint8_t* bins = nullptr;
  size_t stride = 0;
  const uint8_t* flags = nullptr;
  size_t flag_stride = 0;
  const Gradient* gradients = nullptr;
  bool prefetch =
      false;  ///< Whether the bins outgrow the cache. `rows` is then padded by kLookahead.

  RowSet part(size_t begin, size_t end) const {
    RowSet subset = *this;
    subset.rows = rows.subspan(begin, end - begin);
    return subset;
  }
};

/// How many rows ahead kernels prefetch.
constexpr size_t kLookahead = 32;

}  // namespace priorfit
