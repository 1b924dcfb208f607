#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "base/matrix.h"
#include "priorfit/schema.h"
#include "table/dataset.h"

namespace priorfit {

/// Predictions beside the truth. Every metric weights its rows.
struct Outcomes {
  const TargetSchema* target;
  const Labels* labels;
  const Matrix* predictions;          ///< A column per output.
  std::span<const size_t> fold_ends;  ///< If different models predicted stretches of the rows.
  std::span<const uint32_t> blocks;   ///< From `deal_into_blocks`. Empty if each row stands alone.
};

struct Metric {
  std::string_view name;
  bool for_regression;
  bool higher_is_better;
  /// NaN where the metric is undefined.
  double (*value)(const Outcomes&);
  bool on_labels = false;  ///< Whether it scores the predicted class, not probabilities.

  bool suits(Task task) const { return for_regression == (task == Task::kRegression); }
  /// What a search minimises.
  double to_loss(double score) const { return higher_is_better ? 1 - score : score; }
  double loss(const Outcomes& outcomes) const { return to_loss(value(outcomes)); }
};

std::span<const Metric> all_metrics();

/// Ignores letter case and punctuation. Throws InputError unless the metric suits the task.
const Metric& find_metric(std::string_view name, Task task);

/// The same, for any task.
const Metric& find_any_metric(std::string_view name);

const Metric& default_metric(Task task);

}  // namespace priorfit
