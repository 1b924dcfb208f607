#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/simd.h"
#include "base/thread_pool.h"
#include "learners/trees/kernels/rows.h"
#include "model/binning.h"

namespace priorfit {

/// A copy of the given rows.
BinColumns take_rows(const BinColumns& all, std::span<const uint32_t> rows, ThreadPool& pool);

/// The rows that trees grow on, in both layouts: a split tests one column of many rows, and a
/// search reads every column of a few.
struct TrainingBins {
  struct Column {
    size_t bins = 0;
    bool categorical = false;
    bool has_missing = false;
    FlagRange flags;
  };

  TrainingBins(const Binning& binning, BinColumns bins, ThreadPool& pool);

  size_t rows() const { return by_column.rows(); }

  std::vector<Column> columns;
  BinColumns by_column;
  size_t row_stride;
  AlignedVector<uint8_t> by_row;
  size_t flag_stride = 0;
  std::vector<uint8_t> flags;
};

}  // namespace priorfit
