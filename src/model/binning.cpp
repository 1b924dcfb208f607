#include "model/binning.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace priorfit {
namespace {

/// Binary searches without branches, several at once to overlap their loads.
template <size_t kCount>
void search(std::span<const double> edges, const double* values, uint8_t* bins) {
  std::array<size_t, kCount> below{};
  for (size_t size = edges.size() + 1; size > 1; size -= size / 2) {
    const size_t half = size / 2;
    for (size_t i = 0; i < kCount; ++i) {
      below[i] += half & -static_cast<size_t>(edges[below[i] + half - 1] < values[i]);
    }
  }
  for (size_t i = 0; i < kCount; ++i) {
    bins[i] = static_cast<uint8_t>(below[i] + (std::isnan(values[i]) ? 0 : 1));
  }
}

}  // namespace

size_t ColumnBins::bins() const {
  return categorical() ? size_t{std::ranges::max(level_bins)} + 1 : edges.size() + 2;
}

void ColumnBins::apply(std::span<const double> values, uint8_t* bins) const {
  if (categorical()) {
    const auto levels = static_cast<double>(level_bins.size());
    for (const double code : values) {
      *bins++ = code >= 0 && code < levels ? level_bins[static_cast<size_t>(code)] : 0;
    }
    return;
  }
  constexpr size_t kTogether = 8;
  size_t row = 0;
  for (; row + kTogether <= values.size(); row += kTogether) {
    search<kTogether>(edges, &values[row], bins + row);
  }
  for (; row < values.size(); ++row) search<1>(edges, &values[row], bins + row);
}

void BinColumns::reset(size_t rows, size_t columns) {
  rows_ = rows;
  columns_ = columns;
  // An odd number of cache lines spreads the columns over all cache sets.
  stride_ = rows == 1 ? 1 : (divide_up(rows, kVectorBytes) | 1U) * kVectorBytes;
  bytes_.resize(columns * stride_ + 2 * kVectorBytes);
}

void Binning::apply(MatrixView features, BinColumns& bins) const {
  bins.reset(features.rows, columns.size());
  for (size_t j = 0; j < columns.size(); ++j) {
    columns[j].apply(features.column(columns[j].feature), bins.column(j));
  }
}

}  // namespace priorfit
