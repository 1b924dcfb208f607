// Vector pieces that the split searches share. Included once per instruction set.
#if defined(PRIORFIT_SPLIT_SCORE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PRIORFIT_SPLIT_SCORE_INL_H
#undef PRIORFIT_SPLIT_SCORE_INL_H
#else
#define PRIORFIT_SPLIT_SCORE_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <limits>

#include "base/lanes-inl.h"
#include "learners/trees/kernels/gradient.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {

/// The two halves of a `Gradient` sum in each lane.
struct LaneSums {
  IntVec gradient;
  IntVec hessian;

  HWY_INLINE static LaneSums zero() { return of(0); }
  HWY_INLINE static LaneSums of(Gradient sum) {
    return {.gradient = ints(gradient_of(sum)), .hessian = ints(hessian_of(sum))};
  }
  /// As `of`, but broadcast straight from memory, which takes no shuffle unit.
  HWY_INLINE static LaneSums at(const Gradient* sum) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(sum);
    int32_t gradient = 0;
    int32_t hessian = 0;
    hwy::CopyBytes<4>(bytes + 4, &gradient);
    hwy::CopyBytes<4>(bytes, &hessian);
    return {.gradient = ints(gradient), .hessian = ints(hessian)};
  }
  HWY_INLINE void add_where(hn::Mask<Ints> lanes, const LaneSums& other) {
    gradient = hn::MaskedAddOr(gradient, lanes, gradient, other.gradient);
    hessian = hn::MaskedAddOr(hessian, lanes, hessian, other.hessian);
  }
  HWY_INLINE LaneSums plus(const LaneSums& other) const {
    return {.gradient = hn::Add(gradient, other.gradient),
            .hessian = hn::Add(hessian, other.hessian)};
  }
  HWY_INLINE LaneSums minus(const LaneSums& other) const {
    return {.gradient = hn::Sub(gradient, other.gradient),
            .hessian = hn::Sub(hessian, other.hessian)};
  }
};

/// Scores a split in each lane and remembers the best by a tag. Ties go to the lowest tag, provided
/// that each lane's tags come in rising order.
class BestSplit {
 public:
  struct Winner {
    float score = 0;  ///< Zero if no split beat the rules' score.
    int32_t tag = 0;
  };

  HWY_INLINE explicit BestSplit(const SplitRules& rules)
      : total_(LaneSums::of(rules.total)),
        l1_(floats(rules.penalty.l1)),
        l2_(floats(rules.penalty.l2)),
        too_light_(ints(rules.min_hessian - 1)),
        best_(floats(rules.score_to_beat)),
        tags_(ints(kNoTag)) {}

  /// The sum of both children's scores; zero where a child is too light.
  HWY_INLINE FloatVec score(const LaneSums& left) const {
    const LaneSums right = total_.minus(left);
    const FloatVec left_curve = hn::Add(hn::ConvertTo(Floats(), left.hessian), l2_);
    const FloatVec right_curve = hn::Add(hn::ConvertTo(Floats(), right.hessian), l2_);
    // Over a common denominator, to divide once.
    const FloatVec numerator = hn::MulAdd(shrunk_square(left.gradient), right_curve,
                                          hn::Mul(shrunk_square(right.gradient), left_curve));
    const auto allowed = hn::Gt(hn::Min(left.hessian, right.hessian), too_light_);
    return hn::IfThenElseZero(hn::RebindMask(Floats(), allowed),
                              hn::Div(numerator, hn::Mul(left_curve, right_curve)));
  }

  HWY_INLINE void offer(FloatVec scores, IntVec tags) {
    tags_ = hn::IfThenElse(hn::RebindMask(Ints(), hn::Gt(scores, best_)), tags, tags_);
    best_ = hn::Max(scores, best_);
  }

  HWY_INLINE Winner winner() const {
    const FloatVec top = hn::MaxOfLanes(Floats(), best_);
    const auto at_top = hn::RebindMask(Ints(), hn::Eq(best_, top));
    const int32_t tag = hn::ReduceMin(Ints(), hn::IfThenElse(at_top, tags_, ints(kNoTag)));
    return tag == kNoTag ? Winner() : Winner{.score = hn::GetLane(top), .tag = tag};
  }

 private:
  static constexpr int32_t kNoTag = std::numeric_limits<int32_t>::max();

  HWY_INLINE FloatVec shrunk_square(IntVec gradient) const {
    const FloatVec size = hn::Abs(hn::ConvertTo(Floats(), gradient));
    const FloatVec shrunk = hn::Max(hn::Sub(size, l1_), floats(0));
    return hn::Mul(shrunk, shrunk);
  }

  LaneSums total_;
  FloatVec l1_;
  FloatVec l2_;
  IntVec too_light_;
  FloatVec best_;
  IntVec tags_;
};

}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
