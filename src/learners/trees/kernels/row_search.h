#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "learners/trees/kernels/gradient.h"
#include "learners/trees/kernels/rows.h"

// Searches that need no histogram. Each lane is a column: a row's bins are compared with a vector
// of tests, and its gradient is added in the lanes that pass.
namespace priorfit {

/// A byte per column, padded with zeros to a multiple of kVectorLanes.
struct ColumnLanes {
  size_t size = 0;
  const uint8_t* tests = nullptr;        ///< How many splits it offers; zero leaves it out.
  const uint8_t* one_hot = nullptr;      ///< 1: a split takes one bin. 0: all up to one.
  const uint8_t* has_missing = nullptr;  ///< 1 if any row of the table is in bin 0.
};

/// Each column's least and greatest bin. Both arrays need room for whole vectors of bytes.
void find_bin_ranges(const RowSet& rows, size_t columns, uint8_t* least, uint8_t* most);

constexpr size_t kMaxSmallLeaf = 64;

/// The best split of a leaf of up to kMaxSmallLeaf rows, found by trying each row's own bins.
SplitChoice best_row_split(const RowSet& rows, const ColumnLanes& columns, const SplitRules& rules);

/// One test for each column of a `ColumnLanes`, as the two halves of a `BinRange`. A negative span
/// marks a column that is left out.
struct LaneTests {
  size_t size = 0;
  int32_t* low = nullptr;
  int32_t* span = nullptr;
};

/// Draws each column's test uniformly from those it offers, and a side for its missing values.
void draw_tests(const ColumnLanes& columns, uint32_t seed, const LaneTests& tests);

/// Sums the rows that pass each test into `sums`: all the gradients, then all the Hessians.
void sum_passing_rows(const RowSet& rows, const LaneTests& tests, int32_t* sums);

/// The best of the tests. Zeroes `offered[column]` wherever the column's test gains nothing.
SplitChoice best_test(const LaneTests& tests, const int32_t* sums, const SplitRules& rules,
                      uint8_t* offered);

}  // namespace priorfit
