#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "base/simd.h"

namespace priorfit {

/// Bins fit in a byte. Bin 0 holds missing values, and unseen or rare categories.
constexpr size_t kMaxBins = 256;

/// How one feature's values map to bins.
struct ColumnBins {
  uint32_t feature = 0;
  /// Of a number, ascending: bin b holds the values in (edges[b - 2], edges[b - 1]].
  std::vector<double> edges;
  /// Of a category: each level's bin. Empty for a number.
  std::vector<uint8_t> level_bins;

  bool categorical() const { return !level_bins.empty(); }
  /// Bin 0 included.
  size_t bins() const;
  void apply(std::span<const double> values, uint8_t* bins) const;
};

/// Column-major bins. Kernels may read two whole vectors from any row.
class BinColumns {
 public:
  /// Takes a new shape and keeps the memory if it suffices.
  void reset(size_t rows, size_t columns);

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  /// A single row is contiguous.
  size_t stride() const { return stride_; }
  uint8_t* column(size_t index) { return bytes_.data() + index * stride_; }
  const uint8_t* column(size_t index) const { return bytes_.data() + index * stride_; }

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  size_t stride_ = 0;
  AlignedVector<uint8_t> bytes_;
};

/// The stage that turns features into bins.
struct Binning {
  std::vector<ColumnBins> columns;

  void apply(MatrixView features, BinColumns& bins) const;
};

}  // namespace priorfit
