#include <algorithm>

#include "learners/neural/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/neural/cpu/updates.cpp"
#include <hwy/foreach_target.h>

#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

/// The moments of a dead unit decay for ever, and subnormal numbers are slow.
HWY_INLINE FloatVec flush_tiny(FloatVec x) {
  return hn::IfThenZeroElse(hn::Lt(hn::Abs(x), floats(1e-30F)), x);
}

template <typename T>
void combine_into(const nn::Combination& sum) {
  const FloatVec x_factor = floats(sum.x_factor);
  const FloatVec y_factor = floats(sum.y_factor);
  const float* x = sum.x.row(0);
  const float* y = sum.y.row(0);
  T* out = sum.out.row<T>(0);
  for (size_t i = 0, size = sum.out.size(); i < size; i += kLanes) {
    const FloatVec part = hn::Mul(x_factor, load(x + i));
    store(y == nullptr ? part : flush_tiny(hn::MulAdd(y_factor, load(y + i), part)), out + i);
  }
}

void combine_all(const nn::Combination& sum) {
  const bool single = sum.out.precision == nn::Precision::kFloat32;
  (single ? combine_into<float> : combine_into<hwy::bfloat16_t>)(sum);
}

double sum_all_squares(const nn::Tensor& tensor) {
  constexpr size_t kChunk = 256;  // Short chains of additions, which overlap and lose little.
  const float* values = tensor.row(0);
  double total = 0;
  for (size_t first = 0, size = tensor.size(); first < size; first += kChunk) {
    FloatVec sum = floats(0);
    for (size_t i = first; i < std::min(size, first + kChunk); i += kLanes) {
      sum = hn::MulAdd(load(values + i), load(values + i), sum);
    }
    total += sum_of(sum);
  }
  return total;
}

void adam_all(const nn::AdamStep& step) {
  using nn::AdamStep;
  float* weights = step.weights.row(0);
  const float* gradients = step.gradient.row(0);
  float* firsts = step.first_moment.row(0);
  float* seconds = step.second_moment.row(0);
  auto* rounded = step.rounded.row<hwy::bfloat16_t>(0);
  const FloatVec factor = floats(step.gradient_factor);
  const FloatVec retained = floats(step.retained);
  const FloatVec step_size = floats(step.step_size);
  const FloatVec correction = floats(step.second_correction);
  const auto decayed = [](float* moment, FloatVec latest, float decay) {
    const FloatVec value =
        flush_tiny(hn::MulAdd(floats(decay), hn::Sub(load(moment), latest), latest));
    store(value, moment);
    return value;
  };
  for (size_t i = 0, size = step.weights.size(); i < size; i += kLanes) {
    const FloatVec gradient = hn::Mul(load(gradients + i), factor);
    const FloatVec first = decayed(firsts + i, gradient, AdamStep::kFirstDecay);
    const FloatVec second =
        decayed(seconds + i, hn::Mul(gradient, gradient), AdamStep::kSecondDecay);
    const FloatVec spread = hn::MulAdd(hn::Sqrt(second), correction, floats(AdamStep::kEpsilon));
    const FloatVec weight =
        hn::NegMulAdd(step_size, hn::Div(first, spread), hn::Mul(load(weights + i), retained));
    store(weight, weights + i);
    if (rounded != nullptr) store(weight, rounded + i);
  }
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(combine_all);
HWY_EXPORT(sum_all_squares);
HWY_EXPORT(adam_all);

void nn::cpu::combine(const Combination& arguments) {
  HWY_DYNAMIC_DISPATCH(combine_all)(arguments);
}

double nn::cpu::sum_squares(const Tensor& tensor) {
  return HWY_DYNAMIC_DISPATCH(sum_all_squares)(tensor);
}

void nn::cpu::adam(const AdamStep& arguments) { HWY_DYNAMIC_DISPATCH(adam_all)(arguments); }

}  // namespace priorfit
#endif
