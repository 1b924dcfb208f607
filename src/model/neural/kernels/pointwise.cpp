#include "model/neural/kernels/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/neural/kernels/pointwise.cpp"
#include <hwy/foreach_target.h>

#include "model/neural/kernels/pointwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

template <typename T, nn::Activation kActivation>
struct ForwardBlock {
  static void run(const nn::Pointwise& step, size_t member, size_t first_row, size_t rows) {
    const DropoutMask mask(step, member, first_row);
    const size_t stride = step.out.stride();
    const float* in = step.in.row(member, first_row);
    T* out = step.out.row<T>(member, first_row);
    const float* scales = step.scale.row(member);
    const float* biases = step.bias.row(member);
    const float* next_scales = step.next_scale.row(member);
    for (size_t column = 0; column < stride; column += kLanes) {
      const FloatVec scale = load_or(scales, column, 1);
      const FloatVec bias = load_or(biases, column, 0);
      const FloatVec next_scale = load_or(next_scales, column, 1);
      const WordVec keys = mask.column_keys(column);
      for (size_t row = 0, at = column; row < rows; ++row, at += stride) {
        const FloatVec value = activate<kActivation>(hn::MulAdd(load(in + at), scale, bias)).value;
        store(hn::Mul(mask.apply(value, keys, row), next_scale), out + at);
      }
    }
  }
};

void forward_blocks(const nn::Pointwise& step) {
  for_each_block<ForwardBlock>(step, step.out.precision, step);
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(forward_blocks);

void nn::cpu::pointwise(const Pointwise& arguments) {
  HWY_DYNAMIC_DISPATCH(forward_blocks)(arguments);
}

}  // namespace priorfit
#endif
