#include "priorfit/schema.h"

#include <fmt/format.h>

#include <array>

namespace priorfit {

std::string_view name_of(Task task) {
  constexpr std::array kNames{"binary", "multiclass", "regression"};
  return kNames.at(static_cast<size_t>(task));
}

std::string_view name_of(ColumnType type) {
  constexpr std::array kNames{"number", "boolean", "category", "date", "text", "ignored"};
  return kNames.at(static_cast<size_t>(type));
}

std::string_view name_of(DatePart part) {
  constexpr std::array kNames{"days", "month", "day_of_month", "weekday", "day_of_year", "hour"};
  return kNames.at(static_cast<size_t>(part));
}

std::vector<Feature> Schema::features() const {
  std::vector<Feature> features;
  for (size_t index = 0; index < columns.size(); ++index) {
    const ColumnSchema& column = columns[index];
    if (column.type == ColumnType::kDate) {
      for (const DatePart part : column.date_parts) {
        features.push_back(
            {.name = fmt::format("{}.{}", column.name, name_of(part)), .column = index});
      }
    } else if (column.used()) {
      features.push_back({.name = column.name, .column = index, .levels = column.levels.size()});
    }
  }
  return features;
}

}  // namespace priorfit
