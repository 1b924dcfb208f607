#include <algorithm>
#include <array>
#include <cmath>

#include "learners/neural/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/neural/cpu/loss_gradient.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

void softmax_gradient(const float* scores, size_t classes, size_t label, float weight, float* out) {
  constexpr float kNegligible = -30;
  const FloatVec largest = floats(*std::max_element(scores, scores + classes));
  FloatVec sum = floats(0);
  for (size_t i = 0; i < classes; i += kLanes) {
    const FloatVec below = hn::Sub(load(scores + i), largest);
    const FloatVec bounded =
        hn::IfThenElse(hn::Lt(below, floats(kNegligible)), floats(kNegligible), below);
    const FloatVec odds = keep_first(hn::Exp(Floats(), bounded), classes - i);
    store(odds, out + i);
    sum = hn::Add(sum, odds);
  }
  const FloatVec factor = floats(weight / sum_of(sum));
  for (size_t i = 0; i < classes; i += kLanes) store(hn::Mul(load(out + i), factor), out + i);
  out[label] -= weight;
}

void loss_gradients(const nn::LossGradient& loss) {
  std::fill_n(loss.out.row(0), loss.out.size(), 0.0F);
  for (size_t member = 0; member < loss.scores.members; ++member) {
    const uint32_t* rows = loss.batch.slice({.first = member}).rows;
    for (size_t i = 0; i < loss.scores.rows; ++i) {
      const float target = loss.targets[rows[i]];
      const float weight = loss.factor * loss.weights[rows[i]];
      const float* scores = loss.scores.row(member, i);
      float* out = loss.out.row(member, i);
      if (loss.link == Link::kSoftmax) {
        softmax_gradient(scores, loss.scores.columns, static_cast<size_t>(target), weight, out);
      } else if (loss.link == Link::kSigmoid) {
        *out = weight * (1 / (1 + std::exp(std::min(-*scores, 30.0F))) - target);
      } else {
        *out = 2 * weight * (*scores - target);
      }
    }
  }
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(loss_gradients);

void nn::cpu::loss_gradient(const LossGradient& arguments) {
  HWY_DYNAMIC_DISPATCH(loss_gradients)(arguments);
}

}  // namespace priorfit
#endif
