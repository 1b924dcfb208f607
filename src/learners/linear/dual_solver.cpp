#include "learners/linear/dual_solver.h"

#include <algorithm>
#include <array>

#include "table/splits.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/linear/dual_solver.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// These come after the target is set.
#include <hwy/contrib/math/math-inl.h>

#include "base/sparse-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

constexpr size_t kWidth = kVectorLanes;

/// The lanes from one on, of arrays that have `kWidth` to a row.
struct Lanes {
  const DualProblems* problems;
  size_t first;

  FloatVec of(const AlignedVector<float>& values, size_t row) const {
    return load(&values[row * kWidth + first]);
  }
};

/// The step that makes a row's coefficient the best, given all others. `reach` is how far the row's
/// score moves per unit of it.
HWY_INLINE FloatVec best_step(LinearLoss loss, FloatVec target, FloatVec cost, FloatVec score,
                              FloatVec coefficient, FloatVec reach) {
  FloatVec slope = hn::Sub(target, score);
  FloatVec curvature = floats(1);
  if (loss == LinearLoss::kLogistic) {
    // Of the other class: as the score has it, and as the coefficient does. The greatest curvature
    // between the two keeps the step from overshooting.
    const FloatVec chance =
        hn::Div(floats(1),
                hn::Add(floats(1), hn::Exp(Floats(), hn::Min(hn::Mul(target, score), floats(30)))));
    const FloatVec implied = hn::Div(hn::Abs(coefficient), hn::Max(cost, floats(1e-30F)));
    const FloatVec steepest =
        hn::Clamp(floats(0.5F), hn::Min(chance, implied), hn::Max(chance, implied));
    slope = hn::Mul(target, chance);
    curvature = hn::Mul(steepest, hn::Sub(floats(1), steepest));
  }
  if (loss == LinearLoss::kSquaredHinge) cost = hn::Add(cost, cost);
  const FloatVec step = hn::Div(hn::MulSub(cost, slope, coefficient),
                                hn::MulAdd(hn::Mul(cost, curvature), reach, floats(1)));
  if (loss != LinearLoss::kSquaredHinge) return step;
  return hn::IfThenElse(hn::Lt(hn::Mul(target, hn::Add(coefficient, step)), floats(0)),
                        hn::Neg(coefficient), step);
}

HWY_INLINE FloatVec reach_of(std::span<const Entry> row, const Lanes& lanes) {
  const AlignedVector<float>& freedom = lanes.problems->freedom;
  FloatVec reach = floats(1);
  for (const Entry& entry : row) {
    reach = hn::MulAdd(floats(entry.value * entry.value),
                       freedom.empty() ? floats(1) : lanes.of(freedom, entry.column), reach);
  }
  return reach;
}

/// One pass over `order`. Returns how far the rows' own scores moved, in all.
float sweep(const DualProblems& problems, std::span<const uint32_t> order, DualState& state) {
  const SparseRows& rows = *problems.rows;
  FloatVec moved = floats(0);
  for (size_t first = 0; first < kWidth; first += kLanes) {
    const Lanes lanes{.problems = &problems, .first = first};
    float* weights = &state.weights[first];
    float* intercepts = weights + problems.columns * kWidth;
    for (const uint32_t row : order) {
      float* reach = &state.reaches[row * kWidth + first];
      if (*reach == 0) store(reach_of(rows[row], lanes), reach);
      const FloatVec step =
          best_step(problems.loss, lanes.of(problems.targets, row), lanes.of(problems.costs, row),
                    hn::Add(gather(rows[row], weights, kWidth), load(intercepts)),
                    lanes.of(state.coefficients, row), load(reach));
      if (hn::AllTrue(Floats(), hn::Eq(step, floats(0)))) continue;
      moved = hn::MulAdd(hn::Abs(step), load(reach), moved);
      add_to(step, &state.coefficients[row * kWidth + first]);
      add_to(step, intercepts);
      if (problems.freedom.empty()) {
        scatter(rows[row], step, weights, kWidth);
        continue;
      }
      for (const auto& [column, value] : rows[row]) {
        add_to(hn::Mul(hn::Mul(step, floats(value)), lanes.of(problems.freedom, column)),
               weights + column * kWidth);
      }
    }
  }
  return sum_of(moved);
}

AlignedVector<float> naive_bayes(const DualProblems& problems, float strength, float unit_cost) {
  const SparseRows& rows = *problems.rows;
  AlignedVector<float> inside(problems.columns * kWidth, 1);
  AlignedVector<float> outside(inside.size(), 1);
  for (size_t first = 0; first < kWidth; first += kLanes) {
    const Lanes lanes{.problems = &problems, .first = first};
    FloatVec all_inside = floats(static_cast<float>(problems.columns));
    FloatVec all_outside = all_inside;
    for (size_t row = 0; row < rows.rows(); ++row) {
      const FloatVec counted = hn::Mul(lanes.of(problems.costs, row), floats(1 / unit_cost));
      const FloatVec in =
          hn::IfThenElseZero(hn::Gt(lanes.of(problems.targets, row), floats(0)), counted);
      const FloatVec out = hn::Sub(counted, in);
      for (const Entry& entry : rows[row]) {
        add_to(in, &inside[entry.column * kWidth + first]);
        add_to(out, &outside[entry.column * kWidth + first]);
      }
      all_inside = hn::MulAdd(in, floats(static_cast<float>(rows[row].size())), all_inside);
      all_outside = hn::MulAdd(out, floats(static_cast<float>(rows[row].size())), all_outside);
    }
    const FloatVec odds = hn::Div(all_outside, all_inside);
    FloatVec total = floats(1e-12F);
    for (size_t at = first; at < inside.size(); at += kWidth) {
      const FloatVec in = load(&inside[at]);
      const FloatVec out = load(&outside[at]);
      const FloatVec ratio = hn::Log(Floats(), hn::Div(hn::Mul(in, odds), out));
      store(hn::Mul(ratio, ratio), &inside[at]);
      total = hn::MulAdd(load(&inside[at]), hn::Add(in, out), total);
    }
    // With a mean of 1 over the terms' uses, so that a cost means the same at any strength.
    const FloatVec factor =
        hn::Div(hn::Mul(floats(strength), hn::Add(all_inside, all_outside)), total);
    for (size_t at = first; at < inside.size(); at += kWidth) {
      store(hn::MulAdd(load(&inside[at]), factor, floats(1 - strength)), &inside[at]);
    }
  }
  return inside;
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(sweep);
HWY_EXPORT(naive_bayes);

AlignedVector<float> naive_bayes_freedom(const DualProblems& problems, double strength,
                                         double unit_cost) {
  return HWY_DYNAMIC_DISPATCH(naive_bayes)(problems, static_cast<float>(strength),
                                           static_cast<float>(unit_cost));
}

std::optional<DualState> solve_dual(const DualProblems& problems, double tolerance, uint64_t seed,
                                    const StopSignal& stop) {
  constexpr size_t kMostPasses = 100;
  constexpr size_t kRowsBetweenChecks = 4096;
  Rows order = row_range(0, problems.rows->rows());
  std::erase_if(order, [&](uint32_t row) {
    return std::ranges::max(std::span(problems.costs).subspan(row * kVectorLanes, kVectorLanes)) ==
           0;
  });
  size_t entries = 0;
  for (const uint32_t row : order) entries += (*problems.rows)[row].size();
  DualState state{.weights = AlignedVector<float>((problems.columns + 1) * kVectorLanes),
                  .coefficients = AlignedVector<float>(problems.costs.size()),
                  .reaches = AlignedVector<float>(problems.costs.size())};
  Random random(seed);
  double first_move = 0;
  for (size_t pass = 0; pass < kMostPasses; ++pass) {
    random.choose(std::span(order), order.size());
    double moved = 0;
    for (size_t first = 0; first < order.size(); first += kRowsBetweenChecks) {
      if (stop.raised()) return std::nullopt;
      moved += HWY_DYNAMIC_DISPATCH(sweep)(
          problems,
          std::span(order).subspan(first, std::min(kRowsBetweenChecks, order.size() - first)),
          state);
    }
    state.work += dual_pass_work(order.size(), entries, !problems.freedom.empty());
    if (pass == 0) first_move = moved;
    if (moved <= tolerance * first_move) break;
  }
  return state;
}

}  // namespace priorfit
#endif
