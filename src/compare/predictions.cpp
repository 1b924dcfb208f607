#include "compare/predictions.h"

#include <algorithm>
#include <cmath>

#include "compare/significance.h"
#include "metrics/assessment.h"

namespace priorfit::compare {
namespace {

Matrix transformed(Matrix values, Averaging how) {
  constexpr double kLeast = 1e-7;
  for (size_t k = 0; k < values.columns(); ++k) {
    const std::span<double> column = values.column(k);
    if (how == Averaging::kRank) {
      std::ranges::transform(mean_ranks(column), column.begin(), [&](double rank) {
        return rank / static_cast<double>(column.size());
      });
    } else if (how == Averaging::kLogit) {
      for (double& p : column) {
        p = std::clamp(p, kLeast, 1 - kLeast);
        p = std::log(p / (1 - p));
      }
    }
  }
  return values;
}

}  // namespace

Matrix average(std::span<const Matrix> predictions, Averaging how) {
  Matrix mean(predictions.front().rows(), predictions.front().columns());
  if (mean.columns() == 1) how = Averaging::kProbability;
  for (const Matrix& one : predictions) {
    mean.add(transformed(one, how), 1 / static_cast<double>(predictions.size()));
  }
  for (size_t row = 0; how == Averaging::kLogit && row < mean.rows(); ++row) {
    double total = 0;
    for (size_t k = 0; k < mean.columns(); ++k) {
      total += mean(row, k) = 1 / (1 + std::exp(-mean(row, k)));
    }
    for (size_t k = 0; k < mean.columns(); ++k) mean(row, k) /= total;
  }
  return mean;
}

bool no_better_than_prior(const Outcomes& outcomes) {
  constexpr double kTolerance = 1e-6;
  const Task task = outcomes.target->task;
  const Metric& metric = find_metric(task == Task::kRegression ? "r2" : "weighted_pr_auc", task);
  return metric.loss(outcomes) >= baseline_loss(metric, outcomes, *outcomes.labels) - kTolerance;
}

}  // namespace priorfit::compare
