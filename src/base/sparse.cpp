#include "base/sparse.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/sparse.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/sparse-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

void gather_all(std::span<const Entry> row, const float* matrix, size_t width, float* out) {
  for (size_t k = 0; k < width; k += kLanes) add_to(gather(row, matrix + k, width), out + k);
}

void scatter_all(std::span<const Entry> row, const float* values, size_t width, float* matrix) {
  for (const Entry& entry : row) {
    float* to = matrix + entry.column * width;
    for (size_t k = 0; k < width; k += kLanes) {
      store(hn::MulAdd(load(values + k), floats(entry.value), load(to + k)), to + k);
    }
  }
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(gather_all);
HWY_EXPORT(scatter_all);

void gather_rows(std::span<const Entry> row, const float* matrix, size_t width, float* out) {
  HWY_DYNAMIC_DISPATCH(gather_all)(row, matrix, width, out);
}

void scatter_rows(std::span<const Entry> row, const float* values, size_t width, float* matrix) {
  HWY_DYNAMIC_DISPATCH(scatter_all)(row, values, width, matrix);
}

}  // namespace priorfit
#endif
