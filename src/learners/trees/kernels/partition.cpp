#include "learners/trees/kernels/partition.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/trees/kernels/partition.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

/// The bins that two vectors hold.
constexpr size_t kWindow = 2 * kLanes * sizeof(int32_t);

/// The bins of rows that lie within kWindow of `first`. A permute, where a gather would be slower
/// than plain code; the large leaves, which hold most of the rows, are dense enough for it.
HWY_INLINE IntVec bins_near(const uint8_t* bins, uint32_t first, IntVec rows) {
  const hn::ScalableTag<uint8_t> bytes;
  const IntVec offsets = hn::Sub(rows, ints(static_cast<int32_t>(first)));
  const IntVec quads =
      hn::TwoTablesLookupLanes(Ints(), hn::BitCast(Ints(), hn::LoadU(bytes, bins + first)),
                               hn::BitCast(Ints(), hn::LoadU(bytes, bins + first + kWindow / 2)),
                               hn::IndicesFromVec(Ints(), hn::ShiftRight<2>(offsets)));
  return hn::And(hn::Shr(quads, hn::ShiftLeft<3>(hn::And(offsets, ints(3)))), ints(0xff));
}

/// `Test` is a BinRange or a BinSet, and `passes` is its `contains` for a vector.
template <typename Test, typename Passes>
HWY_INLINE size_t partition_by(std::span<uint32_t> rows, const uint8_t* bins, uint32_t* right,
                               const Test test, const Passes& passes) {
  size_t passed = 0;
  const auto one_by_one = [&](size_t begin, size_t end) {
    HWY_UNROLL(4)
    for (size_t i = begin; i < end; ++i) {
      const uint32_t row = rows[i];
      rows[passed] = row;
      right[i - passed] = row;
      passed += test.contains(bins[row]) ? 1 : 0;
    }
  };
  size_t done = 0;
  // A set's 256 bits must fit in a vector.
  for (; kLanes >= 8 && done + kLanes <= rows.size(); done += kLanes) {
    if (rows[done + kLanes - 1] - rows[done] >= kWindow) {
      one_by_one(done, done + kLanes);
      continue;
    }
    const WordVec numbers = hn::LoadU(Words(), &rows[done]);
    const auto left =
        hn::RebindMask(Words(), passes(bins_near(bins, rows[done], hn::BitCast(Ints(), numbers))));
    hn::StoreU(hn::Compress(numbers, left), Words(), &rows[passed]);
    hn::StoreU(hn::CompressNot(numbers, left), Words(), right + done - passed);
    passed += hn::CountTrue(Words(), left);
  }
  one_by_one(done, rows.size());
  return passed;
}

HWY_FLATTEN size_t partition_rows(std::span<uint32_t> rows, const ColumnTest& test,
                                  uint32_t* right) {
  if (test.set == nullptr) {
    const IntVec low = ints(test.range.low);
    const IntVec end = ints(test.range.low + test.range.span + 1);
    return partition_by(rows, test.bins, right, test.range, [&](IntVec bins) HWY_ATTR {
      return hn::AndNot(hn::Lt(bins, low), hn::Lt(bins, end));
    });
  }
  const IntVec set = hn::BitCast(Ints(), hn::LoadN(hn::ScalableTag<uint8_t>(),
                                                   test.set->bytes.data(), test.set->bytes.size()));
  return partition_by(rows, test.bins, right, *test.set, [&](IntVec bins) HWY_ATTR {
    const IntVec word =
        hn::TableLookupLanes(set, hn::IndicesFromVec(Ints(), hn::ShiftRight<5>(bins)));
    return hn::TestBit(hn::Shr(word, hn::And(bins, ints(31))), ints(1));
  });
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(partition_rows);
size_t partition_rows(std::span<uint32_t> rows, const ColumnTest& test, uint32_t* right) {
  return HWY_DYNAMIC_DISPATCH(partition_rows)(rows, test, right);
}

}  // namespace priorfit
#endif
