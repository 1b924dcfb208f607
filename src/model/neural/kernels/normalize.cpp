#include <algorithm>
#include <cmath>

#include "model/neural/kernels/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/neural/kernels/normalize.cpp"
#include <hwy/foreach_target.h>

#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

// PyTorch's.
constexpr float kEpsilon = 1e-5F;
constexpr float kMomentum = 0.1F;

void normalize_row(const nn::Normalize& step, size_t member, size_t row) {
  const size_t columns = step.in.columns;
  const size_t stride = step.in.stride();
  const float* in = step.in.row(member, row);
  float* out = step.out.row(member, row);
  FloatVec sum = floats(0);
  for (size_t i = 0; i < stride; i += kLanes) sum = hn::Add(sum, load(in + i));
  const FloatVec mean = floats(sum_of(sum) / static_cast<float>(columns));
  FloatVec squares = floats(0);
  for (size_t i = 0; i < stride; i += kLanes) {
    const FloatVec centred =
        keep_first(hn::Sub(load(in + i), mean), columns - std::min(i, columns));
    squares = hn::MulAdd(centred, centred, squares);
    store(centred, out + i);
  }
  const float inverse = 1 / std::sqrt(sum_of(squares) / static_cast<float>(columns) + kEpsilon);
  step.inverse_spread.row(member)[row] = inverse;
  for (size_t i = 0; i < stride; i += kLanes) {
    store(hn::Mul(load(out + i), floats(inverse)), out + i);
  }
}

void move_towards(FloatVec value, float* running) {
  store(hn::MulAdd(hn::Sub(value, load(running)), floats(kMomentum), load(running)), running);
}

void normalize_columns(const nn::Normalize& step, size_t member, size_t column) {
  const size_t rows = step.in.rows;
  const auto in = [&](size_t row) { return load(step.in.row(member, row) + column); };
  float* running_mean = step.statistics.row(member, 0) + column;
  float* running_variance = step.statistics.row(member, 1) + column;
  FloatVec mean = load(running_mean);
  FloatVec variance = load(running_variance);
  if (step.training) {
    const auto count = static_cast<float>(rows);
    FloatVec sum = floats(0);
    for (size_t row = 0; row < rows; ++row) sum = hn::Add(sum, in(row));
    mean = hn::Div(sum, floats(count));
    FloatVec squares = floats(0);
    for (size_t row = 0; row < rows; ++row) {
      const FloatVec centred = hn::Sub(in(row), mean);
      squares = hn::MulAdd(centred, centred, squares);
    }
    variance = hn::Div(squares, floats(count));
    move_towards(mean, running_mean);
    move_towards(hn::Div(squares, floats(std::max(count - 1, 1.0F))), running_variance);
  }
  const FloatVec inverse = hn::Div(floats(1), hn::Sqrt(hn::Add(variance, floats(kEpsilon))));
  store(inverse, step.inverse_spread.row(member) + column);
  for (size_t row = 0; row < rows; ++row) {
    store(hn::Mul(hn::Sub(in(row), mean), inverse), step.out.row(member, row) + column);
  }
}

void normalize_members(const nn::Normalize& step) {
  for (size_t member = 0; member < step.in.members; ++member) {
    if (step.statistics) {
      for (size_t i = 0; i < step.in.stride(); i += kLanes) normalize_columns(step, member, i);
    } else {
      for (size_t row = 0; row < step.in.rows; ++row) normalize_row(step, member, row);
    }
  }
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(normalize_members);

void nn::cpu::normalize(const Normalize& arguments) {
  HWY_DYNAMIC_DISPATCH(normalize_members)(arguments);
}

}  // namespace priorfit
#endif
