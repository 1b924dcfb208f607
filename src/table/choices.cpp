#include "table/choices.h"

#include <optional>

#include "table/numbers.h"

namespace priorfit {

std::string_view name_of(Task task) { return word_for(task); }
std::string_view name_of(ColumnType type) { return word_for(type); }
std::string_view name_of(DatePart part) { return word_for(part); }

double parse_duration(std::string_view text) {
  const TextMap<double> units{{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
  const size_t digits = text.find_last_of("0123456789") + 1;
  const std::optional<double> number = parse_number(text.substr(0, digits), DecimalMark::kPoint);
  const auto unit = units.find(fold_case(trim(text.substr(digits))));
  if (!number || unit == units.end()) {
    reject("--time takes a duration such as 500ms, 30s, 5m or 1h, not '{}'", printable(text));
  }
  return *number * unit->second;
}

}  // namespace priorfit
