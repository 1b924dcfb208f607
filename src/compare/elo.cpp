#include "compare/elo.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/random.h"
#include "features/sorted_sample.h"

namespace priorfit::compare {
namespace {

/// How often each contender beats each other one. A tie is half a win.
Eigen::MatrixXd wins_on(const Matrix& losses) {
  const auto count = static_cast<Eigen::Index>(losses.columns());
  return Eigen::MatrixXd::NullaryExpr(count, count, [&](Eigen::Index a, Eigen::Index b) {
    double wins = 0;
    for (size_t fold = 0; fold < losses.rows(); ++fold) {
      wins += losses(fold, a) == losses(fold, b)
                  ? 0.5
                  : static_cast<double>(losses(fold, a) < losses(fold, b));
    }
    return a == b ? 0 : wins / static_cast<double>(losses.rows());
  });
}

/// By Newton's method. A slight penalty keeps a contender that never loses within reach.
Eigen::VectorXd fit_ratings(const Eigen::MatrixXd& wins, size_t anchor) {
  constexpr double kPenalty = 0.01;
  constexpr int kMostSteps = 200;
  const Eigen::Index count = wins.rows();
  const Eigen::ArrayXXd games = wins + wins.transpose();
  Eigen::VectorXd strengths = Eigen::VectorXd::Zero(count);
  for (int i = 0; i < kMostSteps; ++i) {
    const Eigen::ArrayXXd leads =
        strengths.replicate(1, count) - strengths.transpose().replicate(count, 1);
    const Eigen::ArrayXXd chances = 1 / (1 + (-leads).exp());
    const Eigen::VectorXd gradient =
        (wins.array() - games * chances).matrix().rowwise().sum() - kPenalty * strengths;
    const Eigen::MatrixXd spreads = games * chances * (1 - chances);
    Eigen::MatrixXd curvature = -spreads;
    curvature.diagonal().array() += spreads.rowwise().sum().array() + kPenalty;
    const Eigen::VectorXd step = curvature.ldlt().solve(gradient);
    const double size = step.lpNorm<Eigen::Infinity>();
    strengths += step / std::max(1.0, size);
    if (size < 1e-7) break;
  }
  return 1000 + 400 / std::numbers::ln10 *
                    (strengths.array() - strengths[static_cast<Eigen::Index>(anchor)]);
}

}  // namespace

std::vector<Rating> rate(std::span<const Matrix> tables, size_t anchor, uint64_t seed) {
  constexpr size_t kResamples = 200;
  std::vector<Eigen::MatrixXd> wins(tables.size());
  std::ranges::transform(tables, wins.begin(), wins_on);
  const auto rate_on = [&](const auto& pick) {
    Eigen::MatrixXd total = wins[pick(0)];
    for (size_t i = 1; i < wins.size(); ++i) total += wins[pick(i)];
    return fit_ratings(total, anchor);
  };
  const Eigen::VectorXd ratings = rate_on([](size_t i) { return i; });
  Matrix resampled(kResamples, ratings.size());
  Random random(seed);
  for (size_t row = 0; row < kResamples; ++row) {
    const Eigen::VectorXd drawn = rate_on([&](size_t /*i*/) { return random.below(wins.size()); });
    for (Eigen::Index j = 0; j < drawn.size(); ++j) resampled(row, j) = drawn[j];
  }
  std::vector<Rating> found;
  for (Eigen::Index j = 0; j < ratings.size(); ++j) {
    const std::vector<double> sorted = sorted_sample(resampled.column(j));
    found.push_back(
        {.elo = ratings[j], .low = quantile(sorted, 0.025), .high = quantile(sorted, 0.975)});
  }
  return found;
}

}  // namespace priorfit::compare
