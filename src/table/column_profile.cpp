#include "table/column_profile.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "base/error.h"
#include "base/random.h"
#include "table/cells.h"
#include "table/dates.h"

namespace priorfit {
namespace {

constexpr double kSecondsPerDay = 86'400;

/// The middle of the `index`-th of `count` equal stretches of `size` items.
size_t middle_of(size_t index, size_t count, size_t size) {
  return (2 * index + 1) * size / (2 * count);
}

}  // namespace

void profile_column(std::span<const double> values, ColumnSchema& column) {
  constexpr size_t kSample = 2048;
  const size_t drawn = std::min(values.size(), kSample);
  Random random(0);
  std::vector<double> sample;
  for (size_t i = 0; i < drawn; ++i) {
    const double value = values[drawn == values.size() ? i : random.below(values.size())];
    if (!std::isnan(value)) sample.push_back(value);
  }
  hwy::VQSort(sample.data(), sample.size(), hwy::SortAscending());
  sample.resize(drawn, kMissing);
  for (size_t i = 0; i < kColumnQuantiles; ++i) {
    column.quantiles.push_back(sample[middle_of(i, kColumnQuantiles, drawn)]);
  }
  if (column.type != ColumnType::kNumber && column.type != ColumnType::kDate) return;
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const double value : values) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low <= high) column.range = {low, high};
}

std::string spell_feature(const ColumnSchema& column, double value) {
  if (std::isnan(value)) return {};
  if (column.type == ColumnType::kDate) return format_date(std::round(value * kSecondsPerDay));
  if (column.type == ColumnType::kBoolean) return value == 0 ? "false" : "true";
  return column.type == ColumnType::kCategory ? column.levels.at(static_cast<size_t>(value))
                                              : text_of(value);
}

Table typical_rows(const Schema& schema, size_t rows, uint64_t seed) {
  Table table("the model's typical rows");
  Random random(seed);
  for (const ColumnSchema& column : schema.columns) {
    if (!column.used()) continue;
    if (column.quantiles.empty() && column.type != ColumnType::kText) {
      reject("the model keeps no quantiles of its columns; name a table as --background");
    }
    std::vector<double> values(rows, kMissing);
    for (size_t row = 0; row < rows && !column.quantiles.empty(); ++row) {
      values[row] = column.quantiles[middle_of(row, rows, column.quantiles.size())];
    }
    random.choose(std::span(values), rows);
    if (column.type == ColumnType::kNumber) {
      table.add(column.name, std::move(values));
      continue;
    }
    TextCells cells;
    for (const double value : values) cells.push_back(spell_feature(column, value));
    table.add({.name = column.name, .cells = std::move(cells)});
  }
  return table;
}

}  // namespace priorfit
