#include "meta/select/blend_scorer.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/simd.h"
#include "metrics/ranking.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "meta/select/blend_scorer.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// These come after the target is set.
#include <hwy/contrib/math/math-inl.h>

#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

using meta::kMostPairedRows;

float squared_error(const float* sum, const float* terms, size_t width) {
  FloatVec total = floats(0);
  for (size_t i = 0; i < width; i += kLanes) {
    const FloatVec error = hn::Add(load(sum + i), load(terms + i));
    total = hn::MulAdd(error, error, total);
  }
  return sum_of(total);
}

float log_likelihood(const float* sum, const float* terms, const float* weights, size_t width) {
  FloatVec total = floats(0);
  for (size_t i = 0; i < width; i += kLanes) {
    total = hn::MulAdd(load(weights + i),
                       hn::Log(Floats(), hn::Add(load(sum + i), load(terms + i))), total);
  }
  return sum_of(total);
}

/// Twice the weight of the pairs that are in order, plus that of the tied ones. The weights are
/// small counts, so every sum is exact.
float ordered_pairs(const float* sum, const float* terms, const float* weights, size_t positives,
                    size_t width) {
  HWY_ALIGN std::array<float, kMostPairedRows> scores;  // NOLINT(*-member-init)
  for (size_t i = 0; i < width; i += kLanes) {
    store(hn::Add(load(sum + i), load(terms + i)), scores.data() + i);
  }
  FloatVec total = floats(0);
  for (size_t n = positives; n < width; n += kLanes) {
    const FloatVec negatives = load(scores.data() + n);
    FloatVec above_even = floats(0);
    FloatVec above_odd = floats(0);
    FloatVec level_even = floats(0);
    FloatVec level_odd = floats(0);
    const auto tally = [&](size_t p, FloatVec& above, FloatVec& level) {
      above =
          hn::MaskedAddOr(above, hn::Gt(floats(scores[p]), negatives), above, floats(weights[p]));
      level =
          hn::MaskedAddOr(level, hn::Ge(floats(scores[p]), negatives), level, floats(weights[p]));
    };
    for (size_t p = 0; p < positives; p += 2) {
      tally(p, above_even, level_even);
      tally(p + 1, above_odd, level_odd);
    }
    const FloatVec pairs = hn::Add(hn::Add(above_even, above_odd), hn::Add(level_even, level_odd));
    total = hn::MulAdd(pairs, load(weights + n), total);
  }
  return sum_of(total);
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(squared_error);
HWY_EXPORT(log_likelihood);
HWY_EXPORT(ordered_pairs);

namespace meta {

BlendScorer::BlendScorer(const Answers& world, const Predictions& predictions)
    : kind_(world.kind()) {
  const Labels& labels = world.labels();
  std::vector<size_t> rows;
  for (const bool first : {true, false}) {
    positives_ = rows.size();
    for (size_t row = 0; row < labels.size(); ++row) {
      const bool leads = kind_ == Task::kBinary && labels.values[row] == 0;
      if (labels.weights[row] == 0 || leads != first) continue;
      rows.push_back(row);
      weights_.push_back(static_cast<float>(labels.weights[row]));
    }
    rows.resize(round_up(rows.size(), kVectorLanes));
    weights_.resize(rows.size());
  }
  constexpr float kLeastProbability = 1e-30F;
  terms_.reserve(predictions.configs() * width());
  for (size_t config = 0; config < predictions.configs(); ++config) {
    for (size_t i = 0; i < width(); ++i) {
      const float value = predictions.of(config)[rows[i]];
      terms_.push_back(kind_ == Task::kRegression
                           ? std::sqrt(weights_[i]) *
                                 static_cast<float>(value - labels.values[rows[i]])
                           : std::max(value, kLeastProbability));
    }
  }
}

double BlendScorer::score(std::span<const float> sum, size_t config) const {
  const float* added = terms(config).data();
  if (kind_ == Task::kRegression) {
    return HWY_DYNAMIC_DISPATCH(squared_error)(sum.data(), added, width());
  }
  if (kind_ == Task::kMulticlass) {
    return -HWY_DYNAMIC_DISPATCH(log_likelihood)(sum.data(), added, weights_.data(), width());
  }
  if (width() <= kMostPairedRows) {
    return -HWY_DYNAMIC_DISPATCH(ordered_pairs)(sum.data(), added, weights_.data(), positives_,
                                                width());
  }
  Labels labels{.values = std::vector<double>(positives_, 1),
                .weights = {weights_.begin(), weights_.end()}};
  labels.values.resize(width());
  std::vector<double> scores(width());
  std::ranges::transform(sum, terms(config), scores.begin(), std::plus());
  return -rank(scores, labels, 1, 0, width()).roc_auc;
}

}  // namespace meta

}  // namespace priorfit
#endif
