#include "table/choices.h"

#include <optional>

#include "table/numbers.h"

namespace priorfit {

std::string_view name_of(Task task) { return word_for(task); }
std::string_view name_of(ColumnType type) { return word_for(type); }
std::string_view name_of(DatePart part) { return word_for(part); }

namespace {

/// A number times the unit that follows it.
std::optional<double> parse_quantity(std::string_view text, const TextMap<double>& units) {
  const size_t digits = text.find_last_of("0123456789") + 1;
  const std::optional<double> number = parse_number(text.substr(0, digits), DecimalMark::kPoint);
  const auto unit = units.find(fold_case(trim(text.substr(digits))));
  return number && unit != units.end() ? std::optional(*number * unit->second) : std::nullopt;
}

}  // namespace

double parse_duration(std::string_view text, std::string_view option) {
  const std::optional<double> seconds = parse_quantity(text, {{"", 1},
                                                              {"ns", 1e-9},
                                                              {"us", 1e-6},
                                                              {fold_case("µs"), 1e-6},
                                                              {"ms", 1e-3},
                                                              {"s", 1},
                                                              {"m", 60},
                                                              {"min", 60},
                                                              {"h", 3600}});
  if (!seconds) {
    reject("{} takes a duration such as 50us, 500ms, 30s, 5m or 1h, not '{}'", option,
           printable(text));
  }
  return *seconds;
}

size_t parse_size(std::string_view text, std::string_view option, double least) {
  const std::optional<double> bytes = parse_quantity(text, {{"", 1},
                                                            {"b", 1},
                                                            {"k", 1e3},
                                                            {"kb", 1e3},
                                                            {"kib", 0x1p10},
                                                            {"m", 1e6},
                                                            {"mb", 1e6},
                                                            {"mib", 0x1p20},
                                                            {"g", 1e9},
                                                            {"gb", 1e9},
                                                            {"gib", 0x1p30},
                                                            {"t", 1e12},
                                                            {"tb", 1e12}});
  if (!bytes || *bytes < least || *bytes > 1e18) {
    reject("{} takes a size such as {}, not '{}'", option,
           least < 1e6 ? "500KB or 2MB" : "500MB or 4GB", printable(text));
  }
  return static_cast<size_t>(*bytes);
}

}  // namespace priorfit
