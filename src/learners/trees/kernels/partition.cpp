#include "learners/trees/kernels/partition.h"

#include <array>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/trees/kernels/partition.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "learners/trees/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

template <typename Passes>
HWY_INLINE size_t partition_by(std::span<uint32_t> rows, const uint8_t* bins, uint32_t* right,
                               const Passes& passes) {
  uint32_t* left = rows.data();
  size_t passed = 0;
  size_t i = 0;
  HWY_UNROLL(4)
  for (; i < rows.size(); ++i) {
    const uint32_t row = rows[i];
    left[passed] = row;
    right[i - passed] = row;
    passed += passes(bins[row]) ? 1 : 0;
  }
  return passed;
}

size_t partition_rows(std::span<uint32_t> rows, const ColumnTest& test, uint32_t* right) {
  if (test.set == nullptr) {
    return partition_by(rows, test.bins, right,
                        [range = test.range](uint8_t bin) { return range.contains(bin); });
  }
  return partition_by(rows, test.bins, right,
                      [set = *test.set](uint8_t bin) { return set.contains(bin); });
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
