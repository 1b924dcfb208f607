#include "learners/trees/kernels/histogram.h"

#include <hwy/contrib/sort/vqsort.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/trees/kernels/histogram.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "learners/trees/kernels/split_score-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

using Slots = hn::ScalableTag<Gradient>;
using SlotVec = hn::Vec<Slots>;
constexpr size_t kSlotLanes = hn::MaxLanes(Slots());
constexpr int32_t kMissingRightTag = 1 << 30;

HWY_INLINE SlotVec running_sums(SlotVec sums) {
  sums = hn::Add(sums, hn::SlideUpLanes(Slots(), sums, 1));
  if constexpr (kSlotLanes > 2) sums = hn::Add(sums, hn::SlideUpLanes(Slots(), sums, 2));
  if constexpr (kSlotLanes > 4) sums = hn::Add(sums, hn::SlideUpLanes(Slots(), sums, 4));
  return sums;
}

template <bool kSubtract>
HWY_INLINE void collect_column(const HistogramColumn column, Gradient* tally, Gradient* histogram,
                               Gradient* parent) {
  const Slots d;
  SlotVec carried = hn::Zero(d);
  for (size_t slot = column.first_slot; slot < column.first_slot + column.slots;
       slot += kSlotLanes, tally += kSlotLanes) {
    SlotVec sums = hn::Load(d, tally);
    hn::Store(hn::Zero(d), d, tally);
    if (column.cumulative) {
      const SlotVec within = running_sums(sums);
      sums = hn::Add(within, carried);
      carried = hn::Add(carried, hn::BroadcastLane<kSlotLanes - 1>(within));
    }
    hn::Store(sums, d, histogram + slot);
    if constexpr (kSubtract) hn::Store(hn::Sub(hn::Load(d, parent + slot), sums), d, parent + slot);
  }
}

void collect_tallies(std::span<const HistogramColumn> columns, Gradient* tallies,
                     Gradient* histogram, Gradient* parent) {
  for (const HistogramColumn& column : columns) {
    if (parent == nullptr) {
      collect_column<false>(column, tallies, histogram, parent);
    } else {
      collect_column<true>(column, tallies, histogram, parent);
    }
    tallies += kTallyStride;
  }
}

/// Calls `visit(sums, slots)` for each vector of `count` slots. Two loads are woven together, which
/// is cheaper than keeping their order; `slots` says which is where. A spare half reads as zeros.
template <typename Visit>
HWY_INLINE void for_slots(const Gradient* slots, size_t count, int32_t first_tag,
                          const Visit& visit) {
  const IntVec lane = hn::Iota(Ints(), 0);
  const IntVec woven =
      hn::Add(hn::ShiftRight<1>(lane), hn::Mul(hn::And(lane, ints(1)), ints(kSlotLanes)));
  IntVec tags = hn::Add(woven, ints(first_tag));
  const auto weave = [&](SlotVec first, SlotVec second) HWY_ATTR {
    const IntVec a = hn::BitCast(Ints(), first);
    const IntVec b = hn::BitCast(Ints(), second);
    visit(LaneSums{.gradient = hn::InterleaveOdd(Ints(), a, b),
                   .hessian = hn::InterleaveEven(Ints(), a, b)},
          tags);
    tags = hn::Add(tags, ints(kLanes));
  };
  size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    weave(hn::Load(Slots(), slots + i), hn::Load(Slots(), slots + i + kSlotLanes));
  }
  if (i < count) weave(hn::Load(Slots(), slots + i), hn::Zero(Slots()));
}

HWY_FLATTEN SlotChoice best_slot(const Gradient* histogram, size_t slots,
                                 std::span<const HistogramColumn> with_missing,
                                 const SplitRules& rules) {
  BestSplit best(rules);
  for_slots(histogram, slots, 0, [&](const LaneSums& left, IntVec tags) HWY_ATTR {
    best.offer(best.score(left), tags);
  });
  for (const HistogramColumn& column : with_missing) {
    const Gradient* first = histogram + column.first_slot;
    if (*first == 0) continue;
    const LaneSums missing = LaneSums::of(*first);
    for_slots(first, column.slots, kMissingRightTag + static_cast<int32_t>(column.first_slot),
              [&](const LaneSums& left, IntVec tags)
                  HWY_ATTR { best.offer(best.score(left.minus(missing)), tags); });
  }
  const auto [score, tag] = best.winner();
  return {.score = score,
          .slot = static_cast<uint32_t>(tag % kMissingRightTag),
          .missing_right = tag >= kMissingRightTag};
}

HWY_FLATTEN size_t rank_levels(std::span<const Gradient> levels, int32_t min_hessian,
                               float smoothing, int32_t* order) {
  size_t count = 0;
  for_slots(levels.data(), levels.size(), 0, [&](const LaneSums& level, IntVec bins) HWY_ATTR {
    const FloatVec ratio =
        hn::Div(hn::ConvertTo(Floats(), level.gradient),
                hn::Add(hn::ConvertTo(Floats(), level.hessian), floats(smoothing)));
    // Integers that sort as the ratios do, with the bin in place of the last 8 bits.
    const IntVec bits = hn::BitCast(Ints(), ratio);
    const IntVec key = hn::Xor(bits, hn::And(hn::BroadcastSignBit(bits), ints(0x7fffffff)));
    const auto kept = hn::And(hn::Gt(level.hessian, ints(min_hessian - 1)), hn::Gt(bins, ints(0)));
    hn::StoreU(hn::Compress(hn::Or(hn::AndNot(ints(0xff), key), bins), kept), Ints(),
               order + count);
    count += hn::CountTrue(Ints(), kept);
  });
  if (count > 1) hwy::VQSort(order, count, hwy::SortAscending());
  return count;
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(collect_tallies);
void collect_tallies(std::span<const HistogramColumn> columns, Gradient* tallies,
                     Gradient* histogram, Gradient* parent) {
  HWY_DYNAMIC_DISPATCH(collect_tallies)(columns, tallies, histogram, parent);
}

HWY_EXPORT(best_slot);
SlotChoice best_slot(const Gradient* histogram, size_t slots,
                     std::span<const HistogramColumn> with_missing, const SplitRules& rules) {
  return HWY_DYNAMIC_DISPATCH(best_slot)(histogram, slots, with_missing, rules);
}

HWY_EXPORT(rank_levels);
size_t rank_levels(std::span<const Gradient> levels, int32_t min_hessian, float smoothing,
                   int32_t* order) {
  return HWY_DYNAMIC_DISPATCH(rank_levels)(levels, min_hessian, smoothing, order);
}

}  // namespace priorfit
#endif
