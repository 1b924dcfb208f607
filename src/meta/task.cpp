#include "meta/task.h"

#include <algorithm>
#include <string>
#include <utility>

#include "table/splits.h"

namespace priorfit::meta {
namespace {

std::vector<std::string> numerals(size_t count) {
  std::vector<std::string> names;
  while (names.size() < count) names.push_back(std::to_string(names.size()));
  return names;
}

}  // namespace

size_t MetaTask::classes() const {
  return kind == Task::kRegression ? 0 : static_cast<size_t>(std::ranges::max(target)) + 1;
}

Dataset dataset_of(const MetaTask& task, std::span<const uint32_t> rows, size_t training_rows) {
  Schema schema{.target = {.task = task.kind,
                           .classes = numerals(task.classes()),
                           .positive_class = task.kind == Task::kBinary ? 1U : 0U}};
  for (const size_t levels : task.levels) {
    schema.columns.push_back({.name = std::to_string(schema.columns.size()),
                              .type = levels > 0 ? ColumnType::kCategory : ColumnType::kNumber,
                              .levels = numerals(levels)});
  }
  const Labels all{.values = task.target, .weights = std::vector<double>(task.target.size(), 1)};
  return {.schema = std::move(schema),
          .features = task.features.take(rows),
          .labels = all.take(rows),
          .training_rows = training_rows};
}

Rows hold_out_fifth(const MetaTask& task, Rows& rows, Random& random) {
  Rows order = std::exchange(rows, {});
  random.choose(std::span(order), order.size());
  if (task.kind != Task::kRegression) {
    std::ranges::stable_sort(order, {}, [&](uint32_t row) { return task.target[row]; });
  }
  Rows held;
  for (size_t i = 0; i < order.size(); ++i) (i % 5 == 0 ? held : rows).push_back(order[i]);
  std::ranges::sort(rows);
  std::ranges::sort(held);
  return held;
}

MetaTask task_from_tables(const Table& train, const Table& test, FitOptions options) {
  options.validation = &test;
  ThreadPool alone(1);
  const Dataset data = make_dataset(train, options, {}, alone);
  MetaTask task{.kind = data.schema.target.task,

                .target = data.labels.values,
                .training = row_range(0, data.training_rows),
                .test = row_range(data.training_rows, data.rows())};
  // A text's summaries depend on the split, so a task goes without them.
  const std::vector<Feature> features = data.schema.features();
  const auto is_plain = [&](const Feature& feature) {
    return data.schema.columns[feature.column].type != ColumnType::kText;
  };
  task.features.reset(data.rows(), std::ranges::count_if(features, is_plain));
  for (size_t j = 0; j < features.size(); ++j) {
    if (!is_plain(features[j])) continue;
    std::ranges::copy(data.features.column(j), task.features.column(task.levels.size()).begin());
    task.levels.push_back(features[j].levels);
  }
  Random random(options.seed);
  task.validation = hold_out_fifth(task, task.training, random);
  return task;
}

}  // namespace priorfit::meta
