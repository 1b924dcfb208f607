#include "learners/trees/kernels/row_search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/trees/kernels/bin_ranges.cpp"
#include <hwy/foreach_target.h>

#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

void find_ranges(const RowSet& rows, size_t columns, uint8_t* least, uint8_t* most) {
  const hn::ScalableTag<uint8_t> d;
  for (size_t first = 0; first < columns; first += hn::Lanes(d)) {
    auto low = hn::Set(d, 255);
    auto high = hn::Zero(d);
    for (const uint32_t row : rows.rows) {
      const auto bins = hn::LoadU(d, rows.bins + row * rows.stride + first);
      low = hn::Min(low, bins);
      high = hn::Max(high, bins);
    }
    hn::StoreU(low, d, least + first);
    hn::StoreU(high, d, most + first);
  }
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(find_ranges);

void find_bin_ranges(const RowSet& rows, size_t columns, uint8_t* least, uint8_t* most) {
  HWY_DYNAMIC_DISPATCH(find_ranges)(rows, columns, least, most);
}

}  // namespace priorfit
#endif
