#include "learners/linear/design.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/linear/design.cpp"
#include <hwy/foreach_target.h>

#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

template <size_t kVectors>
HWY_INLINE void sum_columns(const Design& design, size_t first, const float* weights, float* out) {
  std::array<FloatVec, kVectors> sums;
  sums.fill(floats(0));
  const float* column = design.dense.data() + first;
  for (size_t j = 0; j < design.dense_columns; ++j, column += design.stride) {
    HWY_UNROLL(8)
    for (size_t v = 0; v < kVectors; ++v) {
      sums[v] = hn::MulAdd(load(column + v * kLanes), floats(weights[j]), sums[v]);
    }
  }
  HWY_UNROLL(8)
  for (size_t v = 0; v < kVectors; ++v) store(sums[v], out + v * kLanes);
}

void multiply_dense(const Design& design, size_t begin, size_t end, const float* weights,
                    float* out) {
  size_t row = begin;
  for (; row + 8 * kLanes <= end; row += 8 * kLanes) {
    sum_columns<8>(design, row, weights, out + row - begin);
  }
  for (; row < end; row += kLanes) sum_columns<1>(design, row, weights, out + row - begin);
}

void correlate_dense(const Design& design, size_t begin, size_t end, const float* residuals,
                     double* sums) {
  for (size_t j = 0; j < design.dense_columns; ++j) {
    sums[j] += dot(&design.dense[j * design.stride + begin], residuals, end - begin);
  }
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(multiply_dense);
HWY_EXPORT(correlate_dense);

void Design::multiply(size_t begin, size_t end, const float* weights, float* out) const {
  HWY_DYNAMIC_DISPATCH(multiply_dense)(*this, begin, end, weights, out);
  if (sparse.items().empty()) return;
  weights += dense_columns;
  for (size_t row = begin; row < std::min(end, rows); ++row) {
    float sum = 0;
    for (const Entry& entry : sparse[row]) sum += entry.value * weights[entry.column];
    out[row - begin] += sum;
  }
}

void Design::correlate(size_t begin, size_t end, const float* residuals, double* sums) const {
  HWY_DYNAMIC_DISPATCH(correlate_dense)(*this, begin, end, residuals, sums);
  if (sparse.items().empty()) return;
  sums += dense_columns;
  for (size_t row = begin; row < std::min(end, rows); ++row) {
    for (const Entry& entry : sparse[row]) {
      sums[entry.column] += entry.value * residuals[row - begin];
    }
  }
}

}  // namespace priorfit
#endif
