#include "table/infer_column.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "base/text.h"
#include "table/cells.h"
#include "table/dates.h"
#include "table/levels.h"
#include "table/spelling.h"

namespace priorfit {
namespace {

/// Fewer rows than this may all differ by chance.
constexpr size_t kRowsToTellUnique = 20;

constexpr auto kIdentifierWords = std::to_array<std::string_view>(
    {"id", "index", "idx", "key", "uuid", "guid", "row", "rowid", "rownames", "serial", "unnamed"});

ColumnSchema typed(const Column& column, ColumnType type, std::string reason) {
  return {.name = column.name, .type = type, .reason = std::move(reason)};
}

/// The lower-case words of a name such as customerID or "Row number".
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char previous = ' ';
  for (const char c : name) {
    const bool camel_hump = to_lower(c) != c && to_lower(previous) == previous;
    if (is_letter(c) && (!is_letter(previous) || camel_hump)) words.emplace_back();
    if (is_letter(c)) words.back() += to_lower(c);
    previous = c;
  }
  return words;
}

/// "order_id" names an identifier; "price index" and "key length" name measurements.
bool has_identifier_name(const Column& column) {
  std::vector<std::string> words = words_of(column.name);
  if (words.empty()) return trim(column.name).empty();
  if (column.name.starts_with("__index_level_")) return true;  // As pandas saves it.
  if (words.front() == "id" || words.back() == "id") return true;
  const bool numbered = words.back() == "number" || words.back() == "no" || words.back() == "num";
  if (words.size() == 2 && numbered) words.pop_back();
  return words.size() == 1 && std::ranges::count(kIdentifierWords, words.front()) > 0;
}

/// Whether the rows are numbered from 0 or 1, and the name does not make that a time axis.
bool counts_rows(const Column& column) {
  constexpr auto kAxes = std::to_array<std::string_view>(
      {"t",      "x",     "time", "step",  "period",  "age",    "year",
       "month",  "week",  "day",  "hour",  "minute",  "second", "years",
       "months", "weeks", "days", "hours", "minutes", "seconds"});
  const std::vector<std::string> words = words_of(column.name);
  if (column.size() < kRowsToTellUnique ||
      std::ranges::find_first_of(words, kAxes) != words.end()) {
    return false;
  }
  const double first = read_value(column[0], ColumnType::kNumber, {}).value_or(kMissing);
  for (size_t row = 0; row < column.size(); ++row) {
    if (read_value(column[row], ColumnType::kNumber, {}) != first + static_cast<double>(row)) {
      return false;
    }
  }
  return first == 0 || first == 1;
}

bool holds_unique_integers(const Column& column) {
  std::vector<double> values(column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    values[row] = read_value(column[row], ColumnType::kNumber, {}).value_or(kMissing);
    if (values[row] != std::floor(values[row])) return false;
  }
  std::ranges::sort(values);
  return std::ranges::adjacent_find(values) == values.end();
}

bool holds_booleans(const Column& column) {
  const auto* cells = std::get_if<TextCells>(&column.cells);
  if (cells == nullptr) return false;
  std::array<bool, 2> seen{};
  for (size_t row = 0; row < cells->size(); ++row) {
    if (const std::optional<bool> flag = parse_boolean(trim((*cells)[row]))) {
      seen.at(*flag ? 1 : 0) = true;
    } else if (!is_missing((*cells)[row])) {
      return false;
    }
  }
  return seen[0] && seen[1];
}

/// Why a column tells no rows apart, if it does not. One value beside empty cells still does.
std::optional<std::string> reason_for_no_information(const Column& column) {
  const std::string first = text_of(column[0]);
  for (size_t row = 1; row < column.size(); ++row) {
    if (text_of(column[row]) != first && !(is_empty(column[row]) && is_missing(column[0]))) {
      return std::nullopt;
    }
  }
  return first.empty() ? "empty" : "constant";
}

/// A few stray words do not make a measurement a category.
bool mostly_readable(const Survey& survey) {
  return survey.readable > 0 && survey.readable * 10 >= survey.cells * 9;
}

ColumnSchema as_number(const Column& column) {
  if (counts_rows(column))
    return typed(column, ColumnType::kIgnored, "identifier: counts the rows");
  if (has_identifier_name(column) && holds_unique_integers(column)) {
    return typed(column, ColumnType::kIgnored, "identifier: unique integers, named like one");
  }
  return typed(column, ColumnType::kNumber, "holds numbers");
}

ColumnSchema as_category(const Column& column, Levels levels, std::string_view why) {
  ColumnSchema schema = typed(column, ColumnType::kCategory,
                              fmt::format("{}, {}", why, count_of(levels.names.size(), "level")));
  schema.levels = std::move(levels.names);
  return schema;
}

ColumnSchema as_words(const Column& column, std::string_view what) {
  Levels levels = collect_levels(column);
  const size_t distinct = levels.names.size();
  size_t words = distinct;
  for (const std::string& name : levels.names) words += std::ranges::count(name, ' ');
  const double mean_words = static_cast<double>(words) / static_cast<double>(distinct);
  const double distinct_share = static_cast<double>(distinct) / static_cast<double>(levels.cells);
  if (levels.cells >= kRowsToTellUnique) {
    if ((mean_words >= 2 && distinct_share > 0.7) || (mean_words >= 6 && distinct_share > 0.3)) {
      return typed(column, ColumnType::kText,
                   fmt::format("unused: free text, {:.0f}% distinct, {:.1f} words a cell",
                               100 * distinct_share, mean_words));
    }
    if (distinct_share > 0.98) {
      return typed(column, ColumnType::kIgnored,
                   fmt::format("identifier: {} that hardly repeat", what));
    }
  }
  return as_category(column, std::move(levels), what);
}

}  // namespace

bool holds_digit_codes(const Column& column) {
  const auto* cells = std::get_if<TextCells>(&column.cells);
  if (cells == nullptr) return false;
  constexpr size_t kExactDigits = 15;
  bool found = false;
  for (size_t row = 0; row < cells->size(); ++row) {
    const std::string_view text = trim((*cells)[row]);
    if (!std::ranges::all_of(text, is_digit)) {
      if (is_missing(text)) continue;
      return false;  // Signs or decimals make it a measurement, however it is padded.
    }
    found |= (text.size() > 2 && text.front() == '0') || text.size() > kExactDigits;
  }
  return found;
}

ColumnSchema infer_column(const Column& column, std::optional<ColumnType> type) {
  if (std::optional<std::string> reason = reason_for_no_information(column)) {
    return typed(column, ColumnType::kIgnored, std::move(*reason));
  }
  if (type == ColumnType::kCategory) return as_category(column, collect_levels(column), "as asked");
  if (type)
    return typed(column, *type, type == ColumnType::kText ? "unused: as asked" : "as asked");

  if (holds_booleans(column)) return typed(column, ColumnType::kBoolean, "holds yes and no");
  if (mostly_readable(survey_column(column, ColumnType::kNumber))) {
    if (!holds_digit_codes(column)) return as_number(column);
    const ColumnSchema codes = as_words(column, "digit codes");
    // Unique values that are padded or long may still measure something, as timestamps do.
    return codes.used() || has_identifier_name(column) ? codes : as_number(column);
  }
  if (mostly_readable(survey_column(column, ColumnType::kDate))) {
    return typed(column, ColumnType::kDate, "holds dates");
  }
  return as_words(column, "words");
}

std::vector<DatePart> varying_date_parts(const Column& column, const Spelling& spelling) {
  std::vector<DatePart> constant{DatePart::kMonth, DatePart::kDayOfMonth, DatePart::kWeekday,
                                 DatePart::kDayOfYear, DatePart::kHour};
  std::vector<DatePart> varying{DatePart::kDays};
  std::optional<double> first;
  for (size_t row = 0; row < column.size() && !constant.empty(); ++row) {
    const double time = read_value(column[row], ColumnType::kDate, spelling).value_or(kMissing);
    if (std::isnan(time)) continue;
    if (!first) first = time;
    std::erase_if(constant, [&](DatePart part) {
      const bool varies = date_part(time, part) != date_part(*first, part);
      if (varies) varying.push_back(part);
      return varies;
    });
  }
  std::ranges::sort(varying);
  return varying;
}

}  // namespace priorfit
