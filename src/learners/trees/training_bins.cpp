#include "learners/trees/training_bins.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "learners/trees/kernels/histogram.h"

namespace priorfit {
namespace {

/// Short rows never straddle a cache line.
size_t row_stride_for(size_t columns) {
  return columns <= kVectorBytes ? std::bit_ceil(columns) : round_up(columns, kVectorLanes);
}

/// Gives flags to the columns of few bins, and returns how many there are in all.
size_t assign_flags(std::span<TrainingBins::Column> columns) {
  size_t flags = 0;
  for (TrainingBins::Column& column : columns) {
    const uint8_t first_bin = column.has_missing ? 0 : 1;
    if (column.bins - first_bin > most_flagged_bins()) continue;
    column.flags = {.first = static_cast<uint32_t>(flags),
                    .count = static_cast<uint8_t>(column.bins - first_bin),
                    .first_bin = first_bin};
    flags = column.flags.end();
  }
  return flags;
}

}  // namespace

BinColumns take_rows(const BinColumns& all, std::span<const uint32_t> rows, ThreadPool& pool) {
  BinColumns taken;
  taken.reset(rows.size(), all.columns());
  pool.for_each(all.columns(), [&](size_t j) {
    std::ranges::transform(rows, taken.column(j),
                           [from = all.column(j)](uint32_t row) { return from[row]; });
  });
  return taken;
}

TrainingBins::TrainingBins(const Binning& binning, BinColumns bins, ThreadPool& pool)
    : by_column(std::move(bins)),
      row_stride(row_stride_for(by_column.columns())),
      by_row(rows() * row_stride + kVectorBytes) {
  for (size_t j = 0; j < by_column.columns(); ++j) {
    columns.push_back({.bins = binning.columns[j].bins(),
                       .categorical = binning.columns[j].categorical(),
                       .has_missing = std::memchr(by_column.column(j), 0, rows()) != nullptr});
  }
  flag_stride = divide_up(assign_flags(columns), 8);
  flags.resize(rows() * flag_stride + kVectorBytes);
  constexpr size_t kTileRows = 256;
  pool.for_chunks(rows(), kTileRows, [&, stride = row_stride](size_t begin, size_t end) {
    for (size_t j = 0; j < columns.size(); ++j) {
      const uint8_t* from = by_column.column(j);
      uint8_t* to = &by_row[j];
      for (size_t row = begin; row < end; ++row) to[row * stride] = from[row];
      const FlagRange range = columns[j].flags;
      for (size_t row = begin; row < end && range.count > 0; ++row) {
        const size_t flag = range.first + from[row] - range.first_bin;
        flags[row * flag_stride + flag / 8] |= static_cast<uint8_t>(1U << (flag % 8));
      }
    }
  });
}

}  // namespace priorfit
