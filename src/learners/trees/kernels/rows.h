#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "learners/trees/kernels/gradient.h"

namespace priorfit {

/// Some rows, with the row-major bins and the gradients of all. Kernels may read a whole vector
/// from any column of a row.
struct RowSet {
  std::span<const uint32_t> rows;
  const uint8_t* bins = nullptr;
  size_t stride = 0;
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
