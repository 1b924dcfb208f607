#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <utility>

#include "learners/trees/kernels/histogram.h"

// Scattered additions have no vector form, so this kernel is plain code: about a cycle each.
namespace priorfit {
namespace {

/// Columns tallied in one pass: their positions fit in registers, and their tallies in L1.
constexpr size_t kColumnsPerPass = 8;
/// Rows that go through all passes together, while their bins are in the cache.
constexpr size_t kTileRows = 512;

template <size_t kColumns, bool kPrefetch>
void tally_pass(const RowSet& set, const HistogramColumn* columns, Gradient* __restrict tallies) {
  std::array<const uint8_t*, kColumns> bins{};
  for (size_t j = 0; j < kColumns; ++j) bins[j] = set.bins + columns[j].column;
  const size_t stride = set.stride;
  const Gradient* gradients = set.gradients;
  for (const uint32_t& row : set.rows) {
    if constexpr (kPrefetch) {
      const uint32_t ahead = (&row)[kLookahead];
      hwy::Prefetch(bins[0] + ahead * stride);
      hwy::Prefetch(gradients + ahead);
    }
    const Gradient gradient = gradients[row];
    const size_t offset = row * stride;
    HWY_UNROLL(8)
    for (size_t j = 0; j < kColumns; ++j) {
      const size_t bin = bins[j][offset];
      tallies[j * kTallyStride + bin] += gradient;
    }
  }
}

template <bool kPrefetch, size_t... kIndex>
constexpr auto passes_by_width(std::index_sequence<kIndex...> /*widths*/) {
  return std::array{&tally_pass<kIndex + 1, kPrefetch>...};
}

}  // namespace

void tally_rows(const RowSet& rows, std::span<const HistogramColumn> columns, Gradient* tallies) {
  static constexpr auto kPlain =
      passes_by_width<false>(std::make_index_sequence<kColumnsPerPass>());
  static constexpr auto kAhead = passes_by_width<true>(std::make_index_sequence<kColumnsPerPass>());
  const size_t passes = divide_up(columns.size(), kColumnsPerPass);
  for (size_t begin = 0; begin < rows.rows.size(); begin += kTileRows) {
    const RowSet tile = rows.part(begin, std::min(rows.rows.size(), begin + kTileRows));
    size_t first = 0;
    for (size_t left = passes; left > 0; --left) {
      // Even widths: a narrow pass stalls whenever consecutive rows share a bin.
      const size_t width = divide_up(columns.size() - first, left);
      const bool prefetch = rows.prefetch && (first == 0 || rows.stride > kVectorBytes);
      (prefetch ? kAhead : kPlain)[width - 1](tile, &columns[first],
                                              tallies + first * kTallyStride);
      first += width;
    }
  }
}

}  // namespace priorfit
