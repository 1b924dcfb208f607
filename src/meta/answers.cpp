#include "meta/answers.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "metrics/metrics.h"

namespace priorfit::meta {
namespace {

bool has_both_classes(const Labels& labels) {
  std::array<double, 2> weights{};
  for (size_t row = 0; row < labels.size(); ++row) {
    weights.at(labels.values[row] == 0 ? 0 : 1) += labels.weights[row];
  }
  return weights[0] > 0 && weights[1] > 0;
}

}  // namespace

Answers::Answers(Task kind, std::span<const double> target)
    : target_{.task = kind},
      labels_{.values = {target.begin(), target.end()},
              .weights = std::vector<double>(target.size(), 1)} {
  if (target.empty()) reject("a task needs validation rows and test rows");
  if (kind == Task::kRegression) return;
  // Metrics get one column, so the class that it describes becomes the first.
  for (double& label : labels_.values) label = kind == Task::kBinary ? 1 - label : 0;
  if (kind == Task::kBinary && !has_both_classes(labels_)) {
    reject("a binary task needs both classes in its validation rows and in its test rows");
  }
}

double Answers::loss(std::span<const float> predictions) const {
  const auto usable = [&](float value) {
    return std::isfinite(value) && (value >= 0 || kind() == Task::kRegression);
  };
  if (!std::ranges::all_of(predictions, usable)) return std::nan("");
  Matrix column(predictions.size(), 1);
  std::ranges::copy(predictions, column.values().begin());
  static const std::array metrics{&default_metric(Task::kBinary),
                                  &default_metric(Task::kMulticlass),
                                  &default_metric(Task::kRegression)};
  return metrics.at(static_cast<size_t>(kind()))
      ->loss({.target = &target_, .labels = &labels_, .predictions = &column});
}

Answers Answers::resampled(uint64_t seed) const {
  Random random(seed);
  Answers world = *this;
  std::vector<double>& counts = world.labels_.weights;
  do {
    std::ranges::fill(counts, 0);
    for (size_t i = 0; i < counts.size(); ++i) ++counts[random.below(counts.size())];
  } while (kind() == Task::kBinary && !has_both_classes(world.labels_));
  return world;
}

}  // namespace priorfit::meta
