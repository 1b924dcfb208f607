// Products of a sparse row and a dense matrix. Included once per instruction set.
#if defined(PRIORFIT_SPARSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PRIORFIT_SPARSE_INL_H
#undef PRIORFIT_SPARSE_INL_H
#else
#define PRIORFIT_SPARSE_INL_H
#endif

#include <hwy/highway.h>

#include "base/lanes-inl.h"
#include "base/sparse.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {

HWY_INLINE FloatVec load(const hwy::bfloat16_t* from) {
  return hn::PromoteTo(Floats(), hn::LoadU(hn::Rebind<hwy::bfloat16_t, Floats>(), from));
}

/// One vector of the product, from `matrix` on.
template <typename Weight>
HWY_INLINE FloatVec gather(std::span<const Entry> row, const Weight* matrix, size_t stride) {
  FloatVec even = floats(0);
  FloatVec odd = floats(0);
  const auto add = [&](size_t i, FloatVec& sum) HWY_ATTR {
    sum = hn::MulAdd(load(matrix + row[i].column * stride), floats(row[i].value), sum);
  };
  size_t i = 0;
  for (; i + 2 <= row.size(); i += 2) {
    add(i, even);
    add(i + 1, odd);
  }
  if (i < row.size()) add(i, even);
  return hn::Add(even, odd);
}

HWY_INLINE void scatter(std::span<const Entry> row, FloatVec values, float* matrix, size_t stride) {
  for (const Entry& entry : row) {
    float* to = matrix + entry.column * stride;
    store(hn::MulAdd(values, floats(entry.value), load(to)), to);
  }
}

}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
