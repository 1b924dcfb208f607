#include "table/dataset.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "base/error.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/encoder.h"
#include "table/infer_schema.h"
#include "table/levels.h"
#include "table/spelling.h"
#include "table/target.h"

namespace priorfit {
namespace {

/// Whether a spreadsheet's row of totals ends the table: its target is the sum of all the others.
bool ends_with_total(std::span<const double> targets) {
  constexpr size_t kRowsToBeSure = 10;
  double sum = 0;
  double largest = 0;
  for (const double value : targets.first(std::max<size_t>(targets.size(), 1) - 1)) {
    if (std::isnan(value)) continue;
    sum += value;
    largest = std::max(largest, std::abs(value));
  }
  return targets.size() > kRowsToBeSure && std::abs(sum) > 2 * largest &&
         std::abs(targets.back() - sum) <= 1e-4 * std::abs(sum);
}

/// The rows of a table that can be learned from, and their labels.
class LabelledRows {
 public:
  LabelledRows(const Table& table, const TargetSchema& target, const FitOptions& options,
               bool weighted, const WarningSink& warn)
      : whole_(&table) {
    std::vector<double> values = read_target(table, target, options.spelling);
    const std::vector<double> weights = weighted && options.weight
                                            ? read_weights(table, *options.weight, options.spelling)
                                            : std::vector(values.size(), 1.0);
    const bool classes = target.task != Task::kRegression;
    if (!classes && ends_with_total(values)) {
      values.pop_back();
      if (warn) warn(table.place(values.size(), target.name) + ": this row of totals is left out");
    }
    std::vector<size_t> kept;
    std::vector<size_t> unlabelled;
    for (size_t row = 0; row < values.size(); ++row) {
      if (std::isnan(values[row]) ||
          (classes && values[row] >= static_cast<double>(target.classes.size()))) {
        unlabelled.push_back(row);
      } else if (weights[row] > 0) {
        kept.push_back(row);
        labels_.values.push_back(values[row]);
        labels_.weights.push_back(weights[row]);
      }
    }
    if (kept.empty()) reject("{}: no row has both a usable target and a weight", table.source());
    if (!unlabelled.empty() && warn) {
      warn(fmt::format("{}: no usable target; {} left out", table.place(unlabelled[0], target.name),
                       count_of(unlabelled.size(), "such row is", "such rows are")));
    }
    if (kept.size() < table.rows()) part_ = table.take(kept);
  }

  const Table& table() const { return part_ ? *part_ : *whole_; }
  const Labels& labels() const { return labels_; }

 private:
  const Table* whole_;
  std::optional<Table> part_;
  Labels labels_;
};

[[noreturn]] void reject_empty_cell(const Table& table, size_t row, const Column& column,
                                    std::string_view option) {
  reject("{}: the {} column needs a value in every row", table.place(row, column.name), option);
}

std::vector<uint32_t> read_groups(const Table& table, const Column& column) {
  const LevelIndex index(collect_levels(column).names);
  std::vector<uint32_t> groups(column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    const std::optional<uint32_t> group = index.find(column[row]);
    if (!group) reject_empty_cell(table, row, column, "--group");
    groups[row] = *group;
  }
  return groups;
}

std::vector<double> read_times(const Table& table, const Column& column, const Spelling& hints) {
  const bool dates = survey_column(column, ColumnType::kDate).readable >
                     survey_column(column, ColumnType::kNumber).readable;
  std::vector<double> times =
      read_strictly(table, column, dates ? ColumnType::kDate : ColumnType::kNumber, {}, hints);
  for (size_t row = 0; row < times.size(); ++row) {
    if (std::isnan(times[row])) reject_empty_cell(table, row, column, "--order-by");
  }
  return times;
}

Matrix encode(const Table& table, const Encoder& encoder, const FitOptions& options,
              const WarningSink& warn, ThreadPool& pool) {
  TableEncoder table_encoder(encoder, options.spelling);
  Matrix features = table_encoder.encode(table, pool);
  table_encoder.report(warn);
  return features;
}

void append(Dataset& data, const Matrix& features, const Labels& labels) {
  Matrix both(data.rows() + labels.size(), features.columns());
  for (size_t j = 0; j < both.columns(); ++j) {
    const auto middle = std::ranges::copy(data.features.column(j), both.column(j).begin()).out;
    std::ranges::copy(features.column(j), middle);
  }
  data.features = std::move(both);
  std::ranges::copy(labels.values, std::back_inserter(data.labels.values));
  std::ranges::copy(labels.weights, std::back_inserter(data.labels.weights));
}

}  // namespace

Labels Labels::take(std::span<const uint32_t> rows) const {
  Labels taken{.values = std::vector<double>(rows.size()),
               .weights = std::vector<double>(rows.size())};
  for (size_t i = 0; i < rows.size(); ++i) {
    taken.values[i] = values[rows[i]];
    taken.weights[i] = weights[rows[i]];
  }
  return taken;
}

Dataset make_dataset(const Table& table, const FitOptions& options, const WarningSink& warn,
                     ThreadPool& pool) {
  const Column& target_column = table.column(options.target);
  if (table.rows() < 2 || table.rows() > kMaxRows) {
    reject("{} has {}; a fit takes from 2 to {}", table.source(), count_of(table.rows(), "row"),
           count_of(kMaxRows, "row"));
  }
  TargetSchema target = infer_target(table, target_column, options.task, options.spelling, warn);
  if (options.positive) target.positive_class = find_positive_class(target, *options.positive);
  const LabelledRows training(table, target, options, true, warn);
  const Table& rows = training.table();
  const std::vector<double>& values = training.labels().values;
  if (std::ranges::min(values) == std::ranges::max(values)) {
    reject("{}, column '{}': the target has only one value in the rows that count", table.source(),
           printable(target.name));
  }

  Dataset data{.schema = infer_schema(rows, std::move(target), options, pool),
               .labels = training.labels(),
               .training_rows = rows.rows()};
  const Encoder encoder(data.schema);
  if (encoder.features() > kMaxFeatures) {
    reject("{} has {} features, and the limit is {}", table.source(), encoder.features(),
           kMaxFeatures);
  }
  data.features = encode(rows, encoder, options, warn, pool);
  if (options.group) data.groups = read_groups(rows, rows.column(*options.group));
  if (options.order_by) {
    data.times = read_times(rows, rows.column(*options.order_by), options.spelling);
  }
  if (const Table* other = options.validation) {
    const bool weighted = options.weight && other->find(*options.weight) != nullptr;
    const LabelledRows validation(*other, data.schema.target, options, weighted, warn);
    append(data, encode(validation.table(), encoder, options, warn, pool), validation.labels());
  }
  return data;
}

}  // namespace priorfit
