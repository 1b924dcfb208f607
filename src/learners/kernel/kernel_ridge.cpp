#include <Eigen/IterativeLinearSolvers>
#include <algorithm>

#include "learners/kernel/solvers.h"

namespace priorfit {

DualSolution solve_kernel_ridge(Gram& gram, std::span<const double> targets, double penalty,
                                std::span<const float> start) {
  const auto rows = static_cast<Eigen::Index>(gram.rows);
  Eigen::Map<Eigen::MatrixXf, 0, Eigen::OuterStride<>> system(
      gram.values.data(), rows, rows, static_cast<Eigen::Index>(gram.stride));
  const Eigen::Map<const Eigen::VectorXd> values(targets.data(), rows);
  DualSolution solution{.coefficients = {start.begin(), start.end()}, .intercept = values.mean()};
  solution.coefficients.resize(gram.rows);
  Eigen::Map<Eigen::VectorXf> coefficients(solution.coefficients.data(), rows);

  system.diagonal().setConstant(static_cast<float>(1 + penalty));
  Eigen::ConjugateGradient<Eigen::MatrixXf, Eigen::Lower | Eigen::Upper,
                           Eigen::IdentityPreconditioner>
      solver(system);
  solver.setTolerance(2e-3F).setMaxIterations(200);
  const Eigen::VectorXf centred = (values.array() - solution.intercept).cast<float>();
  coefficients = solver.solveWithGuess(centred, coefficients.eval());
  system.diagonal().setOnes();
  solution.work = 0.1e-9 * static_cast<double>((solver.iterations() + 2) * rows * rows);
  return solution;
}

}  // namespace priorfit
