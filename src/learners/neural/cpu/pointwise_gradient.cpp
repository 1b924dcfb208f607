#include <array>

#include "learners/neural/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/neural/cpu/pointwise_gradient.cpp"
#include <hwy/foreach_target.h>

#include "model/neural/kernels/pointwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

HWY_INLINE void add_if_present(FloatVec values, float* sums, size_t column) {
  if (sums != nullptr) add_to(values, sums + column);
}

HWY_INLINE void write(FloatVec values, bool accumulate, float* to) {
  store(accumulate ? hn::Add(values, load(to)) : values, to);
}
HWY_INLINE void write(FloatVec values, bool /*accumulate*/, hwy::bfloat16_t* to) {
  store(values, to);
}

/// It computes the forward step again, which is quicker than reading its result and mask.
template <typename T, nn::Activation kActivation>
struct BackwardBlock {
  static void run(const nn::PointwiseGradient& back, size_t member, size_t first_row, size_t rows) {
    const nn::Pointwise& step = back.forward;
    const DropoutMask mask(step, member, first_row);
    const size_t stride = step.out.stride();
    const bool accumulate = back.accumulate;
    const float* in = step.in.row(member, first_row);
    const float* out_gradient = back.out_gradient.row(member, first_row);
    T* in_gradient = back.in_gradient.row<T>(member, first_row);
    const std::array<const float*, 3> weights{step.scale.row(member), step.bias.row(member),
                                              step.next_scale.row(member)};
    const std::array sums{back.scale_sum.row(member), back.bias_sum.row(member),
                          back.next_scale_sum.row(member)};
    for (size_t column = 0; column < stride; column += kLanes) {
      const FloatVec scale = load_or(weights[0], column, 1);
      const FloatVec bias = load_or(weights[1], column, 0);
      const FloatVec next_scale = load_or(weights[2], column, 1);
      const WordVec keys = mask.column_keys(column);
      FloatVec scale_sum = floats(0);
      FloatVec bias_sum = floats(0);
      FloatVec next_scale_sum = floats(0);
      for (size_t row = 0, at = column; row < rows; ++row, at += stride) {
        const FloatVec x = load(in + at);
        const auto [value, slope] = activate<kActivation>(hn::MulAdd(x, scale, bias));
        const FloatVec kept = mask.apply(load(out_gradient + at), keys, row);
        const FloatVec gradient = hn::Mul(hn::Mul(kept, next_scale), slope);
        next_scale_sum = hn::MulAdd(kept, value, next_scale_sum);
        bias_sum = hn::Add(bias_sum, gradient);
        scale_sum = hn::MulAdd(gradient, x, scale_sum);
        write(hn::Mul(gradient, scale), accumulate, in_gradient + at);
      }
      add_if_present(scale_sum, sums[0], column);
      add_if_present(bias_sum, sums[1], column);
      add_if_present(next_scale_sum, sums[2], column);
    }
  }
};

void backward_blocks(const nn::PointwiseGradient& back) {
  for_each_block<BackwardBlock>(back.forward, back.in_gradient.precision, back);
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(backward_blocks);

void nn::cpu::pointwise_gradient(const PointwiseGradient& arguments) {
  HWY_DYNAMIC_DISPATCH(backward_blocks)(arguments);
}

}  // namespace priorfit
#endif
