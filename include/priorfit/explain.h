#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "priorfit/model.h"
#include "priorfit/table.h"

// Explanations of a whole model, in terms of its input columns. docs/explaining.md has the method.
namespace priorfit {

struct ExplainOptions {
  PredictOptions predict;
  /// The rows that predictions are compared with. By default they are made up from the quantiles
  /// that the model keeps of each column.
  const Table* background = nullptr;
  size_t samples = 16;  ///< How many of them. The time grows with it, and the noise falls.
};

/// Sampled Shapley values: `base` plus a row's contributions is its prediction.
struct Contributions {
  Predictions predictions;
  std::vector<double> base;    ///< The background's mean prediction: one value per output.
  size_t columns = 0;          ///< Those of `Model::inputs()`.
  std::vector<double> values;  ///< By row, then column, then output.

  std::span<const double> of(size_t row, size_t column) const {
    return std::span(values).subspan((row * columns + column) * base.size(), base.size());
  }
};

/// A row's contributions do not depend on the other rows. Throws InputError.
Contributions contributions(const Model& model, const Table& table,
                            const ExplainOptions& options = {});

/// The mean prediction when every row is given one value in a column.
struct EffectPoint {
  std::string value;  ///< Empty for a missing one. Of a text, a word.
  std::vector<double> prediction;
};

struct ColumnExplanation {
  std::string name;
  ColumnType type = ColumnType::kNumber;
  /// The mean size of its contribution, in the target's unit or in probability.
  double importance = 0;
  std::vector<EffectPoint> effect;
};

/// Each input, the most important first, over a sample of `table`. Without one it uses made-up
/// rows, which a model of text cannot do. Throws InputError.
std::vector<ColumnExplanation> explain(const Model& model, const Table* table = nullptr,
                                       const ExplainOptions& options = {});

}  // namespace priorfit
