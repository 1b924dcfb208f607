#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "learners/trees/kernels/gradient.h"
#include "learners/trees/kernels/rows.h"
#include "model/binning.h"

// A leaf's histogram is one flat array of slots: its columns end to end, each padded to kSlotGroup.
// A numeric column's slot holds the sum up to its bin and a category's the sum of its own bin, so
// every slot is the left child of one split, and a single pass scores them all.
//
// Rows are first summed into tallies, which have a fixed stride for cheap addressing and are reused
// by every leaf, so they stay in the cache.
namespace priorfit {

constexpr size_t kSlotGroup = 8;
/// The padding keeps equal bins of different columns out of one cache set.
constexpr size_t kTallyStride = kMaxBins + kSlotGroup;

struct HistogramColumn {
  uint32_t column = 0;
  uint32_t first_slot = 0;
  uint32_t slots = 0;
  bool cumulative = false;
  FlagRange flags;
};

/// Adds each row's gradient to `tallies[i * kTallyStride + bin]` for the i-th of `columns`.
void tally_rows(const RowSet& rows, std::span<const HistogramColumn> columns, Gradient* tallies);

/// The same from the columns' flags, which must be in rising order. A row's flags are the mask of a
/// vector addition, which sums several columns in the time that `tally_rows` takes for one.
void tally_flags(const RowSet& rows, std::span<const HistogramColumn> columns, Gradient* tallies);
/// The most bins for which that pays on this processor.
size_t most_flagged_bins();

/// Moves the tallies into `histogram`, leaving zeros, and subtracts that from `parent` if given.
void collect_tallies(std::span<const HistogramColumn> columns, Gradient* tallies,
                     Gradient* histogram, Gradient* parent);

struct SlotChoice {
  float score = 0;  ///< Zero if no split beat the rules' score.
  uint32_t slot = 0;
  bool missing_right = false;
};

/// The best of the first `slots`, and of those in `with_missing` when bin 0 goes right instead.
SlotChoice best_slot(const Gradient* histogram, size_t slots,
                     std::span<const HistogramColumn> with_missing, const SplitRules& rules);

/// Lists the bins from 1 up whose Hessian is at least `min_hessian`, in rising order of
/// gradient / (Hessian + smoothing). A bin is the low byte of its entry in `order`, which needs
/// room for kMaxBins + kVectorLanes. Returns their number.
size_t rank_levels(std::span<const Gradient> levels, int32_t min_hessian, float smoothing,
                   int32_t* order);

}  // namespace priorfit
