#include "model/kernel_machine.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernel_machine.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

template <bool kSquared, size_t kVectors>
HWY_INLINE void compare_block(const SupportRows& support, const double* input, size_t input_stride,
                              size_t first, float* out) {
  constexpr float kNegligible = -60;
  const size_t stride = support.stride();
  std::array<FloatVec, kVectors> distances;
  distances.fill(floats(0));
  for (size_t at = first; at < support.values.size(); at += stride, input += input_stride) {
    const FloatVec x = floats(static_cast<float>(*input));
    HWY_UNROLL(4)
    for (size_t v = 0; v < kVectors; ++v) {
      const FloatVec gap = hn::Sub(load(&support.values[at + v * kLanes]), x);
      distances[v] =
          kSquared ? hn::MulAdd(gap, gap, distances[v]) : hn::Add(hn::Abs(gap), distances[v]);
    }
  }
  for (size_t v = 0; v < kVectors; ++v) {
    const FloatVec exponent =
        hn::Max(hn::Mul(distances[v], floats(-support.gamma)), floats(kNegligible));
    store(hn::Exp(Floats(), exponent), out + first + v * kLanes);
  }
}

template <bool kSquared>
void compare_all(const SupportRows& support, const double* input, size_t input_stride, float* out) {
  size_t first = 0;
  for (; first + 4 * kLanes <= support.stride(); first += 4 * kLanes) {
    compare_block<kSquared, 4>(support, input, input_stride, first, out);
  }
  for (; first < support.stride(); first += kLanes) {
    compare_block<kSquared, 1>(support, input, input_stride, first, out);
  }
}

void compare(const SupportRows& support, MatrixView inputs, size_t row, float* out) {
  const bool squared = support.kernel == SupportRows::Kernel::kRbf;
  (squared ? compare_all<true> : compare_all<false>)(support, inputs.data + row, inputs.stride,
                                                     out);
}

float weigh(const float* similarities, const float* coefficients, size_t count) {
  return dot(similarities, coefficients, count);
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(compare);
HWY_EXPORT(weigh);

void SupportRows::similarities(MatrixView inputs, size_t row, float* out) const {
  HWY_DYNAMIC_DISPATCH(compare)(*this, inputs, row, out);
}

void KernelMachine::score(MatrixView inputs, std::vector<float>& scratch, Matrix& scores) const {
  const size_t stride = support.stride();
  scratch.resize(stride);
  scores.reset(inputs.rows, readout.scores());
  for (size_t row = 0; row < inputs.rows; ++row) {
    support.similarities(inputs, row, scratch.data());
    for (size_t k = 0; k < scores.columns(); ++k) {
      scores(row, k) =
          HWY_DYNAMIC_DISPATCH(weigh)(scratch.data(), coefficients.data() + k * stride, stride);
    }
  }
}

}  // namespace priorfit
#endif
