// What the forward and backward pointwise kernels share. Included once per instruction set.
#if defined(PRIORFIT_POINTWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PRIORFIT_POINTWISE_INL_H
#undef PRIORFIT_POINTWISE_INL_H
#else
#define PRIORFIT_POINTWISE_INL_H
#endif

#include <algorithm>
#include <array>
#include <numbers>

#include "base/lanes-inl.h"
#include "base/random.h"
#include "model/neural/operations.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {

/// Rows that a kernel takes together, with one column's weights in registers.
constexpr size_t kBlockRows = 8;

HWY_INLINE FloatVec load_or(const float* values, size_t column, float absent) {
  return values == nullptr ? floats(absent) : load(values + column);
}

/// Good to 3e-6, in half the instructions of an exact one: SiLU would cost more than the products.
HWY_INLINE FloatVec sigmoid(FloatVec x) {
  constexpr float kLimit = 30;
  // Adding it rounds to an integer, and leaves that in the low bits.
  constexpr float kRounder = 0x1.8p23F;
  const FloatVec bounded = hn::Clamp(x, floats(-kLimit), floats(kLimit));
  const FloatVec to_base_two = floats(-std::numbers::log2e_v<float>);
  const FloatVec whole = hn::MulAdd(bounded, to_base_two, floats(kRounder));
  const FloatVec rest = hn::MulAdd(bounded, to_base_two, hn::Sub(floats(kRounder), whole));
  FloatVec power = floats(0.00966637F);  // Of two, by a fit at Chebyshev's nodes.
  HWY_UNROLL(4)
  // NOLINTNEXTLINE(modernize-use-std-numbers): near ln 2, but fitted
  for (const float term : {0.05592198F, 0.24022349F, 0.69312105F, 1.0F}) {
    power = hn::MulAdd(power, rest, floats(term));
  }
  const WordVec exponent =
      hn::Add(hn::ShiftLeft<23>(hn::BitCast(Words(), whole)), hn::BitCast(Words(), floats(1)));
  return hn::Div(floats(1), hn::MulAdd(power, hn::BitCast(Floats(), exponent), floats(1)));
}

struct Activated {
  FloatVec value;
  FloatVec slope;
};

template <nn::Activation kActivation>
HWY_INLINE Activated activate(FloatVec x) {
  if constexpr (kActivation == nn::Activation::kRelu) {
    return {.value = hn::ZeroIfNegative(x),
            .slope = hn::IfThenElseZero(hn::Gt(x, floats(0)), floats(1))};
  } else if constexpr (kActivation == nn::Activation::kSilu) {
    const FloatVec gate = sigmoid(x);
    const FloatVec value = hn::Mul(x, gate);
    return {.value = value, .slope = hn::MulAdd(value, hn::Sub(floats(1), gate), gate)};
  } else {
    return {.value = x, .slope = floats(1)};
  }
}

/// Dropout's factors for a block of rows. A number's fate is a hash of two random keys, its row's
/// and its column's, which costs three instructions.
class DropoutMask {
 public:
  DropoutMask(const nn::Pointwise& step, size_t member, size_t first_row)
      : threshold_(static_cast<uint32_t>(std::min(step.dropout * 0x1p32, 0x1p32 - 1))),
        factor_(1 / (1 - step.dropout)) {
    if (!active()) return;
    Random keys(derive_seed(derive_seed(step.seed, step.first_member + member), first_row));
    column_seed_ = keys.next32();
    for (uint32_t& key : row_keys_) key = keys.next32();
  }

  bool active() const { return threshold_ > 0; }

  HWY_INLINE WordVec column_keys(size_t column) const {
    return active() ? random_bits(hn::Iota(Words(), column), column_seed_) : words(0);
  }

  /// `row` counts from the block's first.
  HWY_INLINE FloatVec apply(FloatVec values, WordVec column_keys, size_t row) const {
    if (!active()) return values;
    const WordVec hash = hn::Mul(hn::Xor(column_keys, words(row_keys_[row])), words(0x9e3779b9U));
    const auto dropped = hn::RebindMask(Floats(), hn::Lt(hash, words(threshold_)));
    return hn::IfThenZeroElse(dropped, hn::Mul(values, floats(factor_)));
  }

 private:
  uint32_t threshold_;
  float factor_;
  uint32_t column_seed_ = 0;
  std::array<uint32_t, kBlockRows> row_keys_{};
};

/// Calls `Kernel<T, activation>::run(arguments, member, first_row, rows)` on each block of `step`,
/// where T is the type of numbers in `precision`.
template <template <typename, nn::Activation> class Kernel, typename Arguments>
void for_each_block(const nn::Pointwise& step, nn::Precision precision,
                    const Arguments& arguments) {
  using enum nn::Activation;
  using Half = hwy::bfloat16_t;
  constexpr std::array kKernels{
      std::array{Kernel<float, kNone>::run, Kernel<float, kRelu>::run, Kernel<float, kSilu>::run},
      std::array{Kernel<Half, kNone>::run, Kernel<Half, kRelu>::run, Kernel<Half, kSilu>::run}};
  const auto run = kKernels[static_cast<size_t>(precision)][static_cast<size_t>(step.activation)];
  for (size_t member = 0; member < step.out.members; ++member) {
    for (size_t row = 0; row < step.out.rows; row += kBlockRows) {
      run(arguments, member, row, std::min(kBlockRows, step.out.rows - row));
    }
  }
}

}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
