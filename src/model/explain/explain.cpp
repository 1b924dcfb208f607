#include "priorfit/explain.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "model/explain/mixer.h"
#include "table/cells.h"
#include "table/column_profile.h"

namespace priorfit {
namespace {

constexpr size_t kPoints = 12;

/// Values to try in one column: some rows of a block, and what each holds there.
struct Probes {
  std::vector<size_t> rows;
  std::vector<std::string> labels;
};

/// A category's commonest levels, or else values from all over the range, the missing one last.
Probes spread_values(const Encoder::Input& input, const Block& donors) {
  const std::span<const double> values = donors.features.column(input.first_feature);
  std::map<double, std::vector<size_t>> rows_with;
  for (size_t row = 0; row < values.size(); ++row) {
    rows_with[std::isnan(values[row]) ? HUGE_VAL : values[row]].push_back(row);
  }
  std::vector<std::vector<size_t>> distinct;
  distinct.reserve(rows_with.size());
  for (auto& entry : rows_with) distinct.push_back(std::move(entry.second));
  const size_t count = std::min(kPoints, distinct.size());
  if (input.column.type == ColumnType::kCategory) {
    std::ranges::stable_sort(distinct, std::greater(), std::ranges::size);
    distinct.resize(count);
  }
  Probes probes;
  for (size_t i = 0; i < count; ++i) {
    const size_t row = distinct[i * (distinct.size() - 1) / std::max<size_t>(count - 1, 1)].front();
    probes.rows.push_back(row);
    probes.labels.push_back(spell_feature(input.column, values[row]));
  }
  return probes;
}

/// No word, and then the commonest words of a column.
std::vector<std::string> common_words(const Column& column) {
  constexpr size_t kWords = 400;
  constexpr size_t kMostRows = 5000;
  std::map<std::string, size_t> counts;
  for (size_t row = 0; row < column.size(); row += divide_up(column.size(), kMostRows)) {
    std::string text = fold_case(text_of(column[row]));
    std::ranges::replace_if(
        text,
        [](char c) { return static_cast<signed char>(c) >= 0 && !is_letter(c) && !is_digit(c); },
        ' ');
    for (const auto word : std::views::split(text, ' ')) ++counts[{word.begin(), word.end()}];
  }
  counts[""] = SIZE_MAX;
  std::vector<std::string> words;
  words.reserve(counts.size());
  for (const auto& entry : counts) words.push_back(entry.first);
  std::ranges::stable_sort(words, std::greater(), [&](const auto& word) { return counts[word]; });
  words.resize(std::min(kWords, words.size()));
  return words;
}

/// Partial dependence, over the first `count` of `rows`.
std::vector<EffectPoint> effect_of(const Model::Parts& model, size_t input, const Block& rows,
                                   size_t count, const Block& donors, const Probes& probes) {
  count = std::min(count, rows.rows());
  std::vector<EffectPoint> points;
  points.reserve(probes.labels.size());
  for (const std::string& label : probes.labels) {
    points.push_back(
        {.value = label, .prediction = std::vector<double>(model.schema.target.outputs())});
  }
  Mixer mixer(model, [&](size_t point, std::span<const double> prediction) {
    for (size_t k = 0; k < prediction.size(); ++k) {
      points[point].prediction[k] += prediction[k] / static_cast<double>(count);
    }
  });
  for (size_t row = 0; row < count; ++row) {
    mixer.take_all(rows, row);
    for (size_t point = 0; point < points.size(); ++point) {
      mixer.take(input, donors, probes.rows[point]);
      mixer.emit(point);
    }
  }
  mixer.flush();
  return points;
}

/// No text, and the words that alone take the prediction furthest from there.
std::vector<EffectPoint> effect_of_words(const Model::Parts& model, size_t input, const Block& rows,
                                         const Column& column) {
  constexpr size_t kRows = 8;
  Probes probes{.labels = common_words(column)};
  Block donors;
  donors.reset(model.encoder, probes.labels.size());
  for (const std::string& word : probes.labels) {
    probes.rows.push_back(probes.rows.size());
    for (size_t j = model.schema.text_columns(); j > 0; --j) donors.texts.push_back(word);
  }
  Graph::Scratch scratch;
  donors.summarized(model, 0, donors.rows(), scratch);
  std::vector<EffectPoint> points = effect_of(model, input, rows, kRows, donors, probes);
  const std::vector<double>& blank = points.front().prediction;
  std::ranges::stable_sort(std::span(points).subspan(1), std::greater(), [&](const auto& point) {
    return std::transform_reduce(blank.begin(), blank.end(), point.prediction.begin(), 0.0,
                                 std::plus(), [](double a, double b) { return std::abs(a - b); });
  });
  points.resize(std::min(kPoints, points.size()));
  return points;
}

double importance_of(const Contributions& found, size_t input) {
  double sum = 0;
  for (size_t row = 0; row < found.predictions.rows(); ++row) {
    for (const double value : found.of(row, input)) sum += std::abs(value);
  }
  // Probability that one class gains, others lose.
  return sum / static_cast<double>(found.predictions.rows() * (found.base.size() > 1 ? 2 : 1));
}

}  // namespace

std::vector<ColumnExplanation> explain(const Model& model, const Table* table,
                                       const ExplainOptions& options) {
  constexpr size_t kSteps = 4000;  // Of the paths from one background row.
  constexpr size_t kEffectRows = 48;
  const Model::Parts& parts = model.parts();
  const std::span<const Encoder::Input> inputs = parts.encoder.inputs();
  if (table == nullptr) table = options.background;
  if (table == nullptr && model.schema().text_columns() > 0) {
    reject("the model keeps no texts, so it needs a table to explain");
  }
  const size_t count = std::clamp<size_t>(kSteps / inputs.size(), 8, 256);
  const Table sample =
      table != nullptr ? sample_of(*table, count) : typical_rows(model.schema(), count, 1);
  const Contributions found = contributions(model, sample, options);

  ThreadPool pool(thread_count(options.predict.threads));
  const PredictOptions quiet{.spelling = table != nullptr ? options.predict.spelling : Spelling()};
  Block rows = Block::of(parts, sample, quiet, pool);
  Graph::Scratch scratch;
  rows.summarized(parts, 0, rows.rows(), scratch);
  const Block donors =
      Block::of(parts, background_rows(model, options, 8 * kColumnQuantiles), quiet, pool);
  std::vector<ColumnExplanation> columns(inputs.size());
  pool.for_each(inputs.size(), [&](size_t i) {
    const ColumnSchema& column = inputs[i].column;
    columns[i] = {.name = column.name,
                  .type = column.type,
                  .importance = importance_of(found, i),
                  .effect = column.type == ColumnType::kText
                                ? effect_of_words(parts, i, rows, table->column(column.name))
                                : effect_of(parts, i, rows, kEffectRows, donors,
                                            spread_values(inputs[i], donors))};
  });
  std::ranges::stable_sort(columns, std::greater(), &ColumnExplanation::importance);
  return columns;
}

}  // namespace priorfit
