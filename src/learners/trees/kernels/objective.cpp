#include "learners/trees/kernels/objective.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/trees/kernels/objective.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

/// exp(x) for x <= 0, cut off before it turns subnormal, which is slow.
HWY_INLINE FloatVec decay(FloatVec x) { return hn::Exp(Floats(), hn::Max(x, floats(-50))); }

HWY_INLINE FloatVec largest_score(const Scores& scores, size_t row) {
  FloatVec largest = load(scores.values + row);
  for (size_t k = 1; k < scores.count; ++k) {
    largest = hn::Max(largest, load(scores.values + k * scores.stride + row));
  }
  return largest;
}

size_t draw_bag(const float* weights, size_t count, double fraction, uint32_t seed,
                float* bag_weights, uint32_t* rows) {
  const IntVec limit = ints(static_cast<int32_t>(fraction * (1U << 30U)));
  size_t kept = 0;
  for (size_t row = 0; row < count; row += kLanes) {
    const WordVec numbers = hn::Iota(Words(), static_cast<uint32_t>(row));
    const IntVec draws = hn::BitCast(Ints(), hn::ShiftRight<2>(random_bits(numbers, seed)));
    const FloatVec weight = load(weights + row);
    const auto in_bag =
        hn::And(hn::RebindMask(Floats(), hn::Lt(draws, limit)), hn::Gt(weight, floats(0)));
    hn::Store(hn::IfThenElseZero(in_bag, weight), Floats(), bag_weights + row);
    hn::StoreU(hn::Compress(numbers, hn::RebindMask(Words(), in_bag)), Words(), rows + kept);
    kept += hn::CountTrue(Floats(), in_bag);
  }
  return kept;
}

HWY_FLATTEN void to_probabilities(const Scores& scores, size_t begin, size_t end,
                                  float* probabilities) {
  const Floats d;
  if (scores.count == 1) {
    for (size_t row = begin; row < end; row += kLanes) {
      const FloatVec score = load(scores.values + row);
      const FloatVec odds = decay(hn::Neg(hn::Abs(score)));
      const FloatVec share = hn::IfThenElse(hn::Lt(score, floats(0)), odds, floats(1));
      hn::Store(hn::Div(share, hn::Add(odds, floats(1))), d, probabilities + row);
    }
    return;
  }
  const size_t size = scores.count * scores.stride;
  for (size_t row = begin; row < end; row += kLanes) {
    const FloatVec largest = largest_score(scores, row);
    FloatVec sum = floats(0);
    for (size_t i = row; i < size; i += scores.stride) {
      const FloatVec odds = decay(hn::Sub(load(scores.values + i), largest));
      hn::Store(odds, d, probabilities + i);
      sum = hn::Add(sum, odds);
    }
    const FloatVec scale = hn::Div(floats(1), sum);
    for (size_t i = row; i < size; i += scores.stride) {
      hn::Store(hn::Mul(load(probabilities + i), scale), d, probabilities + i);
    }
  }
}

/// Calls `visit(row, gradient, hessian, weight)` for each vector of rows.
template <typename Visit>
HWY_INLINE void for_gradients(const Residuals residuals, size_t begin, size_t end,
                              const Visit& visit) {
  for (size_t row = begin; row < end; row += kLanes) {
    const FloatVec predicted = load(residuals.predictions + row);
    const FloatVec weight = load(residuals.weights + row);
    FloatVec truth = load(residuals.targets + row);
    FloatVec curve = floats(residuals.curvature);
    if (residuals.classifies) {
      truth = hn::IfThenElseZero(hn::Eq(truth, floats(residuals.label)), floats(1));
      curve = hn::Mul(curve, hn::Mul(predicted, hn::Sub(floats(1), predicted)));
    }
    visit(row, hn::Mul(hn::Sub(predicted, truth), weight), hn::Mul(curve, weight), weight);
  }
}

HWY_FLATTEN Magnitudes sum_magnitudes(const Residuals& residuals, size_t begin, size_t end) {
  FloatVec gradients = floats(0);
  FloatVec hessians = floats(0);
  for_gradients(residuals, begin, end,
                [&](size_t, FloatVec gradient, FloatVec hessian, FloatVec) HWY_ATTR {
                  gradients = hn::Add(gradients, hn::Abs(gradient));
                  hessians = hn::Add(hessians, hessian);
                });
  return {.gradient = hn::ReduceSum(Floats(), gradients),
          .hessian = hn::ReduceSum(Floats(), hessians)};
}

HWY_FLATTEN Gradient quantise(const Residuals& residuals, Magnitudes units, size_t begin,
                              size_t end, Gradient* gradients) {
  const FloatVec gradient_units = floats(static_cast<float>(units.gradient));
  const FloatVec hessian_units = floats(static_cast<float>(units.hessian));
  IntVec gradient_sum = ints(0);
  IntVec hessian_sum = ints(0);
  for_gradients(residuals, begin, end,
                [&](size_t row, FloatVec gradient, FloatVec hessian, FloatVec weight) HWY_ATTR {
                  const FloatVec least = hn::IfThenElseZero(hn::Gt(weight, floats(0)), floats(1));
                  const IntVec high = hn::NearestInt(hn::Mul(gradient, gradient_units));
                  const IntVec low =
                      hn::NearestInt(hn::Max(hn::Mul(hessian, hessian_units), least));
                  gradient_sum = hn::Add(gradient_sum, high);
                  hessian_sum = hn::Add(hessian_sum, low);
                  const hn::ScalableTag<Gradient> pairs;
                  hn::Store(hn::BitCast(pairs, hn::InterleaveWholeLower(Ints(), low, high)), pairs,
                            gradients + row);
                  hn::Store(hn::BitCast(pairs, hn::InterleaveWholeUpper(Ints(), low, high)), pairs,
                            gradients + row + kLanes / 2);
                });
  return pack(hn::ReduceSum(Ints(), gradient_sum), hn::ReduceSum(Ints(), hessian_sum));
}

HWY_INLINE FloatVec log_loss(const Scores& scores, size_t row, FloatVec label) {
  if (scores.count == 1) {
    const FloatVec score = load(scores.values + row);
    const FloatVec wrong_way = hn::IfThenElse(hn::Eq(label, floats(1)), hn::Neg(score), score);
    return hn::Add(hn::Max(wrong_way, floats(0)),
                   hn::Log1p(Floats(), decay(hn::Neg(hn::Abs(score)))));
  }
  const FloatVec largest = largest_score(scores, row);
  FloatVec sum = floats(0);
  FloatVec own = floats(0);
  for (size_t k = 0; k < scores.count; ++k) {
    const FloatVec score = hn::Sub(load(scores.values + k * scores.stride + row), largest);
    sum = hn::Add(sum, decay(score));
    own = hn::IfThenElse(hn::Eq(label, floats(static_cast<float>(k))), score, own);
  }
  return hn::Sub(hn::Log(Floats(), sum), own);
}

HWY_FLATTEN double sum_losses(const Scores& scores, const float* targets, const float* weights,
                              bool classifies, size_t begin, size_t end) {
  FloatVec sum = floats(0);
  for (size_t row = begin; row < end; row += kLanes) {
    const FloatVec truth = load(targets + row);
    const FloatVec error = hn::Sub(load(scores.values + row), truth);
    const FloatVec loss = classifies ? log_loss(scores, row, truth) : hn::Mul(error, error);
    sum = hn::MulAdd(loss, load(weights + row), sum);
  }
  return hn::ReduceSum(Floats(), sum);
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(draw_bag);
size_t draw_bag(const float* weights, size_t count, double fraction, uint32_t seed,
                float* bag_weights, uint32_t* rows) {
  return HWY_DYNAMIC_DISPATCH(draw_bag)(weights, count, fraction, seed, bag_weights, rows);
}

HWY_EXPORT(to_probabilities);
void to_probabilities(const Scores& scores, size_t begin, size_t end, float* probabilities) {
  HWY_DYNAMIC_DISPATCH(to_probabilities)(scores, begin, end, probabilities);
}

HWY_EXPORT(sum_magnitudes);
Magnitudes sum_magnitudes(const Residuals& residuals, size_t begin, size_t end) {
  return HWY_DYNAMIC_DISPATCH(sum_magnitudes)(residuals, begin, end);
}

HWY_EXPORT(quantise);
Gradient quantise(const Residuals& residuals, Magnitudes units, size_t begin, size_t end,
                  Gradient* gradients) {
  return HWY_DYNAMIC_DISPATCH(quantise)(residuals, units, begin, end, gradients);
}

HWY_EXPORT(sum_losses);
double sum_losses(const Scores& scores, const float* targets, const float* weights, bool classifies,
                  size_t begin, size_t end) {
  return HWY_DYNAMIC_DISPATCH(sum_losses)(scores, targets, weights, classifies, begin, end);
}

}  // namespace priorfit
#endif
