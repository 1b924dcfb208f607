#include <algorithm>
#include <array>

#include "learners/trees/kernels/histogram.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/trees/kernels/tally_flags.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "learners/trees/kernels/split_score-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

constexpr size_t kVectorsPerPass = 4;
constexpr size_t kFlagsPerPass = kVectorsPerPass * kLanes;

struct FlagSums {
  alignas(kVectorBytes) std::array<int32_t, kFlagsPerPass> gradients;
  alignas(kVectorBytes) std::array<int32_t, kFlagsPerPass> hessians;
};

HWY_INLINE hn::Mask<Ints> load_flags(const uint8_t* flags, size_t first) {
  if constexpr (kLanes >= 8) return hn::LoadMaskBits(Ints(), flags + first / 8);
  return hn::Dup128MaskFromMaskBits(Ints(), flags[first / 8] >> (first % 8));
}

template <size_t kVectors>
HWY_INLINE void sum_flags(const RowSet set, size_t first, FlagSums& out) {
  std::array<LaneSums, kVectors> sums;
  sums.fill(LaneSums::zero());
  for (const uint32_t row : set.rows) {
    const LaneSums gradient = LaneSums::at(set.gradients + row);
    const uint8_t* flags = set.flags + row * set.flag_stride + first / 8;
    HWY_UNROLL(4)
    for (size_t v = 0; v < kVectors; ++v) {
      sums[v].add_where(load_flags(flags, v * kLanes), gradient);
    }
  }
  for (size_t v = 0; v < kVectors; ++v) {
    hn::Store(sums[v].gradient, Ints(), &out.gradients[v * kLanes]);
    hn::Store(sums[v].hessian, Ints(), &out.hessians[v * kLanes]);
  }
}

HWY_FLATTEN void tally_flags(const RowSet& rows, std::span<const HistogramColumn> columns,
                             Gradient* tallies) {
  FlagSums sums;
  size_t first = 0;
  size_t end = 0;  // `sums` holds the flags from `first` up to here.
  for (const HistogramColumn& column : columns) {
    const FlagRange flags = column.flags;
    if (flags.end() > end) {
      first = size_t{flags.first} / 8 * 8;
      const size_t vectors =
          std::min(kVectorsPerPass, divide_up(columns.back().flags.end() - first, kLanes));
      end = first + vectors * kLanes;
      if (vectors == 1) sum_flags<1>(rows, first, sums);
      if (vectors == 2) sum_flags<2>(rows, first, sums);
      if (vectors == 3) sum_flags<3>(rows, first, sums);
      if (vectors == 4) sum_flags<4>(rows, first, sums);
    }
    for (size_t i = 0; i < flags.count; ++i) {
      const size_t lane = flags.first + i - first;
      tallies[flags.first_bin + i] += pack(sums.gradients[lane], sums.hessians[lane]);
    }
    tallies += kTallyStride;
  }
}

size_t most_flagged_bins() { return kLanes / 2; }

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(tally_flags);
void tally_flags(const RowSet& rows, std::span<const HistogramColumn> columns, Gradient* tallies) {
  HWY_DYNAMIC_DISPATCH(tally_flags)(rows, columns, tallies);
}

HWY_EXPORT(most_flagged_bins);
size_t most_flagged_bins() { return HWY_DYNAMIC_DISPATCH(most_flagged_bins)(); }

}  // namespace priorfit
#endif
