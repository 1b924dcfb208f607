#include <algorithm>

#include "learners/neural/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/neural/cpu/normalize_gradient.cpp"
#include <hwy/foreach_target.h>

#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

/// `count` vectors, `step` apart: a row of layer norm, or some columns of batch norm.
struct Run {
  const float* normalized;
  float* gradient;
  size_t count;
  size_t step;
};

/// g ← (g − mean(g) − y mean(g y)) / spread, where y is the normalised value.
template <typename Mean>
HWY_INLINE void pass_back(const Run& run, FloatVec inverse_spread, const Mean& mean_of) {
  FloatVec sum = floats(0);
  FloatVec products = floats(0);
  for (size_t i = 0; i < run.count * run.step; i += run.step) {
    sum = hn::Add(sum, load(run.gradient + i));
    products = hn::MulAdd(load(run.gradient + i), load(run.normalized + i), products);
  }
  const FloatVec mean = mean_of(sum);
  const FloatVec slope = mean_of(products);
  for (size_t i = 0; i < run.count * run.step; i += run.step) {
    const FloatVec centred = hn::Sub(load(run.gradient + i), mean);
    store(hn::Mul(hn::NegMulAdd(load(run.normalized + i), slope, centred), inverse_spread),
          run.gradient + i);
  }
}

void pass_back_member(const nn::Normalize& forward, const nn::Tensor& gradient, size_t member) {
  const float* inverse_spreads = forward.inverse_spread.row(member);
  const size_t stride = gradient.stride();
  if (forward.statistics) {
    const FloatVec rows = floats(static_cast<float>(gradient.rows));
    for (size_t column = 0; column < stride; column += kLanes) {
      pass_back({.normalized = forward.out.row(member) + column,
                 .gradient = gradient.row(member) + column,
                 .count = gradient.rows,
                 .step = stride},
                load(inverse_spreads + column), [&](FloatVec sums) { return hn::Div(sums, rows); });
    }
    return;
  }
  const auto columns = static_cast<float>(gradient.columns);
  for (size_t row = 0; row < gradient.rows; ++row) {
    float* values = gradient.row(member, row);
    pass_back({.normalized = forward.out.row(member, row),
               .gradient = values,
               .count = stride / kLanes,
               .step = kLanes},
              floats(inverse_spreads[row]),
              [&](FloatVec sums) { return floats(sum_of(sums) / columns); });
    std::fill(values + gradient.columns, values + stride, 0.0F);
  }
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(pass_back_member);

void nn::cpu::normalize_gradient(const Normalize& forward, const Tensor& gradient) {
  for (size_t member = 0; member < gradient.members; ++member) {
    HWY_DYNAMIC_DISPATCH(pass_back_member)(forward, gradient, member);
  }
}

}  // namespace priorfit
#endif
