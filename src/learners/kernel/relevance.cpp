#include "learners/kernel/relevance.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace priorfit {

std::vector<double> column_relevance(const SupportRows& support, const Gram& gram,
                                     std::span<const DualSolution> solutions) {
  using Eigen::Index;
  using Column = Eigen::Map<const Eigen::ArrayXf>;
  const auto rows = static_cast<Index>(support.count);
  const auto stride = static_cast<Index>(support.stride());
  const Index columns = std::ssize(support.values) / stride;
  const Eigen::Map<const Eigen::ArrayXXf, 0, Eigen::OuterStride<>> values(support.values.data(),
                                                                          rows, columns, stride);

  Eigen::ArrayXd factors = Eigen::ArrayXd::Zero(columns);
  Eigen::MatrixXf pulls(rows, std::ssize(solutions));
  Eigen::VectorXf change(rows);
  const Index probes = std::min<Index>(rows, kProbedRows);
  for (Index probe = 0; probe < probes; ++probe) {
    const Index row = probe * rows / probes;
    const Index other = (row + 1 + (rows - 1) * (probe * 37 % probes) / probes) % rows;
    for (Index k = 0; k < pulls.cols(); ++k) {
      pulls.col(k) = Column(solutions[k].coefficients.data(), rows) *
                     Column(&gram.values[row * gram.stride], rows);
    }
    pulls.row(row).setZero();  // A row's own coefficient is mostly its noise.
    for (Index j = 0; j < columns; ++j) {
      const auto moved = values.col(j) - values(other, j);
      const auto held = values.col(j) - values(row, j);
      if (support.kernel == SupportRows::Kernel::kRbf) {
        change = moved.square() - held.square();
      } else {
        change = moved.abs() - held.abs();
      }
      factors[j] += (pulls.transpose() * change).squaredNorm();
    }
  }
  for (Index j = 0; j < columns; ++j) {
    const double variance = (values.col(j) - values.col(j).mean()).square().mean();
    factors[j] = variance > 0 ? std::sqrt(factors[j] / variance) : 0;
  }
  const double mean = factors.mean();
  factors = mean > 0 ? (factors / mean).eval() : Eigen::ArrayXd::Ones(columns);
  return {factors.begin(), factors.end()};
}

}  // namespace priorfit
