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

/// A table cut down to the rows that can be learned from. It is copied only if some are left out.
class UsableRows {
 public:
  UsableRows(const Table& table, const TargetSchema& target, const FitOptions& options,
             bool weighted, const WarningSink& warn)
      : whole_(&table),
        kept_(find_labelled_rows(table, target,
                                 {.weight = weighted ? options.weight : std::nullopt,
                                  .spelling = options.spelling,
                                  .unknown = UnknownLabels::kLeaveOut,
                                  .warn = warn})) {
    if (kept_.rows.size() < table.rows()) part_ = table.take(kept_.rows);
  }

  const Table& table() const { return part_ ? *part_ : *whole_; }
  const Labels& labels() const { return kept_.labels; }

 private:
  const Table* whole_;
  LabelledRows kept_;
  std::optional<Table> part_;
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

Dataset make_dataset(const Table& table, const FitOptions& options, const WarningSink& warn,
                     ThreadPool& pool) {
  if (table.rows() < 2 || table.rows() > kMaxRows) {
    reject("{} has {}; a fit takes from 2 to {}", table.source(), count_of(table.rows(), "row"),
           count_of(kMaxRows, "row"));
  }
  TargetSchema target = infer_target(table, options, warn);
  if (options.positive) target.positive_class = find_positive_class(target, *options.positive);
  const UsableRows training(table, target, options, true, warn);
  const Table& rows = training.table();
  const std::vector<double>& values = training.labels().values;
  if (std::ranges::min(values) == std::ranges::max(values)) {
    reject("{}, column '{}': the target has only one class or value in the rows that count",
           table.source(), printable(target.name));
  }

  Dataset data{.schema = infer_schema(table, std::move(target), options, pool),
               .labels = training.labels(),
               .training_rows = rows.rows()};
  const Encoder encoder(data.schema);
  if (encoder.features() > kMaxFeatures) {
    reject("{} has {} features, and the limit is {}", table.source(), encoder.features(),
           kMaxFeatures);
  }
  data.features = encode(rows, encoder, options, warn, pool);
  data.texts = encoder.texts_of(rows);
  if (options.group) data.groups = read_groups(rows, rows.column(*options.group));
  if (options.order_by) {
    data.times = read_times(rows, rows.column(*options.order_by), options.spelling);
  }
  if (const Table* other = options.validation) {
    const bool weighted = options.weight && other->find(*options.weight) != nullptr;
    const UsableRows validation(*other, data.schema.target, options, weighted, warn);
    append(data, encode(validation.table(), encoder, options, warn, pool), validation.labels());
    data.texts.append(encoder.texts_of(validation.table()));
  }
  return data;
}

}  // namespace priorfit
