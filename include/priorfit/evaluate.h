#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "priorfit/model.h"
#include "priorfit/table.h"

namespace priorfit {

struct Score {
  std::string metric;
  double value = 0;  ///< NaN where the metric is undefined, as ROC AUC is on one class.
  double loss = 0;   ///< `value`, or 1 - `value` if higher is better.
};

struct EvaluateOptions {
  PredictOptions predict;
  std::optional<std::string> weight;    ///< A column of row weights.
  std::optional<std::string> positive;  ///< Replaces the model's positive class.
};

struct Evaluation {
  size_t rows = 0;            ///< Those with a target.
  std::vector<Score> scores;  ///< The model's own metric, then every other that suits the task.
};

/// Scores a model on a table that has the target column.
Evaluation evaluate(const Model& model, const Table& table, const EvaluateOptions& options = {});
/// The same, for predictions already made of `table`.
Evaluation evaluate(const Model& model, const Table& table, const Predictions& predictions,
                    const EvaluateOptions& options = {});

}  // namespace priorfit
