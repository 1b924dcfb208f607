#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/simd.h"
#include "base/sparse.h"
#include "base/stop_signal.h"
#include "learners/linear/solver.h"

// Dual coordinate descent (Hsieh et al. 2008), for sparse rows with more columns than L-BFGS can
// afford. The cost of a term is the fetch of its weight's cache line, so each line holds the
// weights of 16 problems on the same rows: the folds and classes of a fit.
namespace priorfit {

/// Each lane minimises Σ cost × loss + Σ weight² / (2 × freedom) + intercept² / 2. Arrays have
/// kVectorLanes values for each row or column.
struct DualProblems {
  const SparseRows* rows;
  size_t columns = 0;
  LinearLoss loss = LinearLoss::kSquaredHinge;
  AlignedVector<float> targets;  ///< ±1, or any value if the loss is squared.
  AlignedVector<float> costs;    ///< Zero for a row that the lane leaves out.
  AlignedVector<float> freedom;  ///< By column. Empty for ones.
};

struct DualState {
  AlignedVector<float> weights;       ///< By column, and then the intercepts.
  AlignedVector<float> coefficients;  ///< By row: how much of it the weights hold.
  AlignedVector<float> reaches;       ///< By row: its product with itself.
  double work = 0;
};

/// Ends when a pass changes less than `tolerance` times what the first did. Nothing if `stop` came
/// first.
std::optional<DualState> solve_dual(const DualProblems& problems, double tolerance, uint64_t seed,
                                    const StopSignal& stop);

/// Frees each weight by its term's squared naive Bayes log ratio (Wang and Manning 2012), from not
/// at all at a `strength` of 0 to wholly at 1. A row of `unit_cost` counts once.
AlignedVector<float> naive_bayes_freedom(const DualProblems& problems, double strength,
                                         double unit_cost = 1);

constexpr double dual_pass_work(size_t rows, size_t entries, bool has_freedom) {
  return 40e-9 * static_cast<double>(rows) +
         (has_freedom ? 2e-9 : 1.3e-9) * static_cast<double>(entries);
}

}  // namespace priorfit
