#include "priorfit/schema.h"

#include <fmt/format.h>

#include <algorithm>

namespace priorfit {

std::vector<Feature> Schema::features() const {
  std::vector<Feature> features;
  for (size_t index = 0; index < columns.size(); ++index) {
    const ColumnSchema& column = columns[index];
    if (column.type == ColumnType::kDate) {
      for (const DatePart part : column.date_parts) {
        features.push_back(
            {.name = fmt::format("{}.{}", column.name, name_of(part)), .column = index});
      }
    } else if (column.type == ColumnType::kText) {
      for (size_t i = 1; i <= column.summaries; ++i) {
        features.push_back({.name = fmt::format("{}.{}", column.name, i), .column = index});
      }
    } else if (column.used()) {
      features.push_back({.name = column.name, .column = index, .levels = column.levels.size()});
    }
  }
  return features;
}

size_t Schema::text_columns() const {
  return std::ranges::count(columns, ColumnType::kText, &ColumnSchema::type);
}

size_t choose_class(std::span<const double> probabilities, std::span<const double> class_factors) {
  const auto merit = [&](size_t k) {
    return probabilities[k] * (k < class_factors.size() ? class_factors[k] : 1);
  };
  size_t best = 0;
  for (size_t k = 1; k < probabilities.size(); ++k) best = merit(k) > merit(best) ? k : best;
  return best;
}

}  // namespace priorfit
