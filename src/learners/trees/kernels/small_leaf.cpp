#include <array>

#include "base/simd.h"
#include "learners/trees/kernels/row_search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/trees/kernels/small_leaf.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "learners/trees/kernels/split_score-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

/// Thresholds tried in one pass over the rows, which share its loads.
constexpr size_t kTogether = 4;

// A tag is the column, then whether missing values go right, then the threshold's bin.
constexpr int kColumnShift = 9;
constexpr int32_t kMissingRight = 1 << 8;

/// A leaf's gradients, and its bins in one vector of columns.
struct Block {
  size_t rows = 0;
  std::array<Gradient, kMaxSmallLeaf> gradients;
  std::array<IntVec, kMaxSmallLeaf + kTogether> bins;
};

template <bool kAnyOneHot>
HWY_INLINE void try_own_bins(const Block& block, hn::Mask<Ints> one_hot, const LaneSums& missing,
                             IntVec column_tags, BestSplit& best) {
  const bool any_missing = !hn::AllTrue(Ints(), hn::Eq(missing.hessian, ints(0)));
  for (size_t first = 0; first < block.rows; first += kTogether) {
    std::array<LaneSums, kTogether> left;
    std::array<IntVec, kTogether> least;
    for (size_t i = 0; i < kTogether; ++i) {
      left[i] = LaneSums::zero();
      least[i] = hn::IfThenElseZero(one_hot, block.bins[first + i]);
    }
    for (size_t row = 0; row < block.rows; ++row) {
      const LaneSums gradient = LaneSums::at(&block.gradients[row]);
      HWY_UNROLL(4)
      for (size_t i = 0; i < kTogether; ++i) {
        auto passes = hn::Gt(hn::Add(block.bins[first + i], ints(1)), block.bins[row]);
        if constexpr (kAnyOneHot) {
          passes = hn::MaskedGt(passes, block.bins[row], hn::Sub(least[i], ints(1)));
        }
        left[i].add_where(passes, gradient);
      }
    }
    HWY_UNROLL(4)
    for (size_t i = 0; i < kTogether; ++i) {
      const IntVec tags = hn::Or(column_tags, block.bins[first + i]);
      best.offer(best.score(left[i]), tags);
      if (any_missing) {
        best.offer(best.score(left[i].minus(missing)), hn::Or(tags, ints(kMissingRight)));
      }
    }
  }
}

void search_block(const RowSet& set, const ColumnLanes& columns, size_t first, Block& block,
                  BestSplit& best) {
  const auto searched = hn::Gt(load_bytes(columns.tests + first), ints(0));
  if (hn::AllFalse(Ints(), searched)) return;
  const auto one_hot = hn::MaskedGt(searched, load_bytes(columns.one_hot + first), ints(0));
  const auto ordered = hn::AndNot(one_hot, searched);
  LaneSums missing = LaneSums::zero();
  for (size_t row = 0; row < block.rows; ++row) {
    // A column that is left out has all its rows in one bin, so it cannot split.
    block.bins[row] =
        hn::IfThenElseZero(searched, load_bytes(set.bins + set.rows[row] * set.stride + first));
    missing.add_where(hn::MaskedEq(ordered, block.bins[row], ints(0)),
                      LaneSums::at(&block.gradients[row]));
  }
  for (size_t i = 0; i < kTogether; ++i) block.bins[block.rows + i] = block.bins[0];
  const IntVec tags = hn::ShiftLeft<kColumnShift>(hn::Iota(Ints(), static_cast<int32_t>(first)));
  if (hn::AllFalse(Ints(), one_hot)) {
    try_own_bins<false>(block, one_hot, missing, tags, best);
  } else {
    try_own_bins<true>(block, one_hot, missing, tags, best);
  }
}

HWY_FLATTEN SplitChoice best_row_split(const RowSet& set, const ColumnLanes& columns,
                                       const SplitRules& rules) {
  Block block;
  block.rows = set.rows.size();
  for (size_t row = 0; row < block.rows; ++row) block.gradients[row] = set.gradients[set.rows[row]];
  BestSplit best(rules);
  for (size_t first = 0; first < columns.size; first += kLanes) {
    search_block(set, columns, first, block, best);
  }
  const auto [score, tag] = best.winner();
  if (score == 0) return {};

  SplitChoice choice{.score = score, .column = static_cast<uint16_t>(tag >> kColumnShift)};
  const auto bin = static_cast<uint8_t>(tag);
  const uint8_t low = columns.one_hot[choice.column] != 0 ? bin : (tag & kMissingRight) >> 8;
  choice.range = {.low = low, .span = static_cast<uint8_t>(bin - low)};
  for (size_t row = 0; row < block.rows; ++row) {
    const bool left = choice.range.contains(set.bins[set.rows[row] * set.stride + choice.column]);
    choice.left += block.gradients[row] * (left ? 1 : 0);
  }
  return choice;
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(best_row_split);
SplitChoice best_row_split(const RowSet& rows, const ColumnLanes& columns,
                           const SplitRules& rules) {
  return HWY_DYNAMIC_DISPATCH(best_row_split)(rows, columns, rules);
}

}  // namespace priorfit
#endif
