#include "priorfit/evaluate.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "metrics/metrics.h"
#include "table/target.h"

namespace priorfit {

Evaluation evaluate(const Model& model, const Table& table, const EvaluateOptions& options) {
  return evaluate(model, table, model.predict(table, options.predict), options);
}

Evaluation evaluate(const Model& model, const Table& table, const Predictions& predictions,
                    const EvaluateOptions& options) {
  TargetSchema target = model.schema().target;
  if (predictions.rows() != table.rows() || predictions.width != target.outputs()) {
    reject("the predictions are not this model's for {}", table.source());
  }
  if (options.positive) target.positive_class = find_positive_class(target, *options.positive);
  const Spelling& hints = options.predict.spelling;
  const Labels all{.values = read_truth(table, target, hints, options.predict.warn),
                   .weights = options.weight ? read_weights(table, *options.weight, hints)
                                             : std::vector(table.rows(), 1.0)};
  Rows rows;
  for (uint32_t row = 0; row < all.size(); ++row) {
    if (!std::isnan(all.values[row]) && all.weights[row] > 0) rows.push_back(row);
  }
  if (rows.empty()) reject("{}: no row has a target to score", table.source());

  // Labels that the model lacks are one more class, of probability zero.
  const bool unknown = target.task != Task::kRegression &&
                       std::ranges::count(all.values, static_cast<double>(predictions.width)) > 0;
  Matrix predicted(rows.size(), predictions.width + (unknown ? 1 : 0));
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t k = 0; k < predictions.width; ++k) predicted(i, k) = predictions[rows[i]][k];
  }
  const Labels labels = all.take(rows);
  Evaluation evaluation{.rows = rows.size()};
  for (const Metric& metric : all_metrics()) {
    if (!metric.suits(target.task)) continue;
    const double value =
        metric.value({.target = &target, .labels = &labels, .predictions = &predicted});
    const bool own = metric.name == model.report().metric;
    evaluation.scores.insert(
        own ? evaluation.scores.begin() : evaluation.scores.end(),
        {.metric = std::string(metric.name), .value = value, .loss = metric.to_loss(value)});
  }
  return evaluation;
}

}  // namespace priorfit
