#include "table/dataset.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/column_profile.h"
#include "table/encoder.h"
#include "table/infer_schema.h"
#include "table/levels.h"
#include "table/limits.h"
#include "table/spelling.h"
#include "table/target.h"

namespace priorfit {
namespace {

LabelledRows usable_rows(const Table& table, const TargetSchema& target, const FitOptions& options,
                         bool weighted, const WarningSink& warn) {
  return find_labelled_rows(table, target,
                            {.weight = weighted ? options.weight : std::nullopt,
                             .spelling = options.spelling,
                             .unknown = UnknownLabels::kLeaveOut,
                             .warn = warn});
}

[[noreturn]] void reject_empty_cell(const Table& table, size_t row, const Column& column,
                                    std::string_view option) {
  reject("{}: the {} column needs a value in every row", table.place(row, column.name), option);
}

/// Of a table of one column.
std::vector<uint32_t> read_groups(const Table& table) {
  const Column& column = table.columns().front();
  const LevelIndex index(collect_levels(column).names);
  std::vector<uint32_t> groups(column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    const std::optional<uint32_t> group = index.find(column[row]);
    if (!group) reject_empty_cell(table, row, column, "--group");
    groups[row] = *group;
  }
  return groups;
}

std::vector<double> read_times(const Table& table, const Spelling& hints) {
  const Column& column = table.columns().front();
  const bool dates = survey_column(column, ColumnType::kDate).readable >
                     survey_column(column, ColumnType::kNumber).readable;
  std::vector<double> times =
      read_strictly(table, column, dates ? ColumnType::kDate : ColumnType::kNumber, {}, hints);
  for (size_t row = 0; row < times.size(); ++row) {
    if (std::isnan(times[row])) reject_empty_cell(table, row, column, "--order-by");
  }
  return times;
}

Matrix encode(const Table& table, std::span<const size_t> rows, const Encoder& encoder,
              const Spelling& hints, const FitHooks& hooks, ThreadPool& pool) {
  TableEncoder table_encoder(encoder, hints);
  Matrix features = table_encoder.encode(table, pool, rows, hooks.on_column_read);
  table_encoder.report(hooks.warn);
  return features;
}

void require_room_for(const Table& table, size_t rows, const Encoder& encoder,
                      const FitOptions& options, const FitHooks& hooks) {
  if (encoder.features() > kMaxFeatures) {
    reject("{} has {} features, and the limit is {}", table.source(), encoder.features(),
           kMaxFeatures);
  }
  // A column that is freed once it is read makes room for its features.
  size_t freed = 0;
  for (const Encoder::Input& input : encoder.inputs()) {
    const auto* text = std::get_if<TextCells>(&table.column(input.column.name).cells);
    freed += text == nullptr ? sizeof(double) * rows : sizeof(uint32_t) * rows + text->bytes();
  }
  const size_t needed = sizeof(double) * rows * encoder.features();
  MemoryLimit(options.memory)
      .require(needed - (hooks.on_column_read ? std::min(needed, freed) : 0),
               "encoding " + table.source());
}

void profile_columns(Dataset& data, const Encoder& encoder, ThreadPool& pool) {
  std::vector<ColumnSchema*> used;
  for (ColumnSchema& column : data.schema.columns) {
    if (column.used()) used.push_back(&column);
  }
  pool.for_each(used.size(), [&](size_t i) {
    if (used[i]->type == ColumnType::kText) return;
    profile_column(data.features.column(encoder.inputs()[i].first_feature), *used[i]);
  });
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

Dataset make_dataset(const Table& table, const FitOptions& options, const FitHooks& hooks,
                     ThreadPool& pool, TextUse text_use) {
  if (table.rows() < 2 || table.rows() > kMaxRows) {
    reject("{} has {}; a fit takes from 2 to {}", table.source(), count_of(table.rows(), "row"),
           count_of(kMaxRows, "row"));
  }
  TargetSchema target = infer_target(table, options, hooks.warn);
  if (options.positive) target.positive_class = find_positive_class(target, *options.positive);
  LabelledRows training = usable_rows(table, target, options, true, hooks.warn);
  const std::vector<double>& values = training.labels.values;
  if (std::ranges::min(values) == std::ranges::max(values)) {
    reject("{}, column '{}': the target has only one class or value in the rows that count",
           table.source(), printable(target.name));
  }

  Dataset data{.schema = infer_schema(table, std::move(target), options, text_use, pool),
               .labels = std::move(training.labels),
               .training_rows = training.rows.size(),
               .table_rows = std::move(training.rows),
               .table_size = table.rows()};
  const std::span<const size_t> rows = data.table_rows;
  const Encoder encoder(data.schema);
  require_room_for(table, rows.size(), encoder, options, hooks);
  if (options.group) data.groups = read_groups(table.take(rows, *options.group));
  if (options.order_by) {
    data.times = read_times(table.take(rows, *options.order_by), options.spelling);
  }
  data.texts = encoder.texts_of(table, rows);
  data.features = encode(table, rows, encoder, options.spelling, hooks, pool);
  profile_columns(data, encoder, pool);
  if (const Table* other = options.validation) {
    const bool weighted = options.weight && other->find(*options.weight) != nullptr;
    const LabelledRows held =
        usable_rows(*other, data.schema.target, options, weighted, hooks.warn);
    append(data, encode(*other, held.rows, encoder, options.spelling, {.warn = hooks.warn}, pool),
           held.labels);
    data.texts.append(encoder.texts_of(*other, held.rows));
  }
  return data;
}

}  // namespace priorfit
