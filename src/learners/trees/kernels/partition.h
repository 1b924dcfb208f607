#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "model/trees.h"

namespace priorfit {

/// Which bins of a column go left: those in `set` if there is one, else those in `range`.
struct ColumnTest {
  const uint8_t* bins = nullptr;  ///< By row, with two vectors readable after the last.
  BinRange range;
  const BinSet* set = nullptr;
};

/// Moves the rows that pass to the front of `rows` and copies the others to `right`, both in order.
/// Returns how many passed. `rows` must ascend, and `right` needs room for all the rows.
size_t partition_rows(std::span<uint32_t> rows, const ColumnTest& test, uint32_t* right);

}  // namespace priorfit
