#include "learners/trees/histograms.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "learners/trees/row_shares.h"

namespace priorfit {
namespace {

/// How many leading columns to tally from their flags: none, unless that repays a pass of its own.
size_t count_flagged(std::span<const HistogramColumn> columns, size_t rows) {
  constexpr size_t kLeastColumns = 3;
  constexpr size_t kLeastRows = 16;
  const auto flagged = static_cast<size_t>(
      std::ranges::partition_point(
          columns, [](const HistogramColumn& column) { return column.flags.count > 0; }) -
      columns.begin());
  return flagged >= kLeastColumns && rows >= kLeastRows ? flagged : 0;
}

}  // namespace

void Histograms::reset(size_t slots, size_t leaves) {
  constexpr size_t kMaxSlots = (size_t{128} << 20U) / sizeof(Gradient);
  slots_ = slots;
  capacity_ = std::clamp<size_t>(kMaxSlots / std::max<size_t>(slots, 1), 2, leaves + 2);
  memory_.reserve(std::bit_ceil(capacity_ * slots));  // Rounded, so that it seldom moves.
  lent_once_ = 0;
  free_.clear();
}

Gradient* Histograms::acquire() {
  if (free_.empty()) return memory_.data() + slots_ * lent_once_++;
  Gradient* latest = free_.back();  // The likeliest to be in the cache.
  free_.pop_back();
  return latest;
}

void Histograms::release(Gradient*& histogram) {
  if (histogram != nullptr) free_.push_back(std::exchange(histogram, nullptr));
}

size_t Histograms::build(const RowSet& rows, std::span<const HistogramColumn> columns,
                         Gradient* histogram, Gradient* parent, ThreadPool& pool) {
  // Threads share out the rows, which halves what each reads, unless merging would cost more.
  constexpr size_t kRowsPerMerge = 4 * kMaxBins;
  const RowShares shares(rows.rows.size(),
                         std::min(columns.size(), rows.rows.size() / kRowsPerMerge * 16), pool);
  const size_t flagged = count_flagged(columns, rows.rows.size());
  const size_t size = columns.size() * kTallyStride;
  if (tallies_.size() < shares.count() * size) tallies_.resize(shares.count() * size);
  shares.run([&](size_t share, size_t begin, size_t end) {
    Gradient* tallies = &tallies_[share * size];
    tally_flags(rows.part(begin, end), columns.first(flagged), tallies);
    tally_rows(rows.part(begin, end), columns.subspan(flagged), tallies + flagged * kTallyStride);
  });
  for (size_t share = 1; share < shares.count(); ++share) {
    for (size_t i = 0; i < size; ++i) tallies_[i] += std::exchange(tallies_[share * size + i], 0);
  }
  collect_tallies(columns, tallies_.data(), histogram, parent);
  constexpr size_t kFlaggedPerPlain = 3;
  return rows.rows.size() * (columns.size() - flagged + divide_up(flagged, kFlaggedPerPlain));
}

}  // namespace priorfit
