#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/stop_signal.h"

// Solvers on a precomputed kernel. Each fits one score, from targets of ±1 or standardised values.
namespace priorfit {

/// The similarity of every two training rows.
struct Gram {
  size_t rows = 0;
  size_t stride = 0;
  std::vector<float> values;
};

struct DualSolution {
  std::vector<float> coefficients;  ///< One per row.
  double intercept = 0;
  double work = 0;
};

/// C-SVC, or with `regression` ε-SVR, by LIBSVM. `targets` has a list for each score. It hears
/// `stop` only between them, so `gram` must be small.
std::vector<DualSolution> solve_svm(const Gram& gram, std::span<const std::vector<double>> targets,
                                    double c, bool regression, double epsilon,
                                    const StopSignal& stop);

/// Kernel ridge about the targets' mean, by conjugate gradients from `start`, which may be empty.
/// It borrows the diagonal of `gram`.
DualSolution solve_kernel_ridge(Gram& gram, std::span<const double> targets, double penalty,
                                std::span<const float> start);

}  // namespace priorfit
