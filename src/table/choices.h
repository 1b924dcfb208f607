#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/text.h"
#include "priorfit/fit.h"
#include "priorfit/schema.h"
#include "priorfit/tune.h"

// The words for each enumeration, in its order. Options take them and reports print them, in every
// language.
namespace priorfit {

constexpr auto words_for(Task /*tag*/) { return std::array{"binary", "multiclass", "regression"}; }
constexpr auto words_for(ColumnType /*tag*/) {
  return std::array{"number", "boolean", "category", "date", "text", "ignored"};
}
constexpr auto words_for(DatePart /*tag*/) {
  return std::array{"days", "month", "day_of_month", "weekday", "day_of_year", "hour"};
}
constexpr auto words_for(LabelType /*tag*/) {
  return std::array{"text", "integer", "real", "boolean"};
}
constexpr auto words_for(DecimalMark /*tag*/) { return std::array{"point", "comma"}; }
constexpr auto words_for(DateOrder /*tag*/) { return std::array{"mdy", "dmy"}; }
constexpr auto words_for(Rule /*tag*/) { return std::array{"ensemble", "best"}; }
constexpr auto words_for(Method /*tag*/) { return std::array{"bohb", "tpe", "random", "grid"}; }
constexpr auto words_for(Fidelity /*tag*/) { return std::array{"steps", "rows"}; }

template <typename Choice>
const char* word_for(Choice choice) {
  return words_for(choice).at(static_cast<size_t>(choice));
}

/// "point|comma".
template <typename Choice>
std::string list_choices() {
  std::string list;
  for (const char* word : words_for(Choice())) list.append(list.empty() ? "" : "|").append(word);
  return list;
}

/// Throws InputError, naming `option`, unless `word` is one of the choices.
template <typename Choice>
Choice parse_choice(std::string_view option, std::string_view word) {
  constexpr auto kWords = words_for(Choice());
  for (size_t i = 0; i < kWords.size(); ++i) {
    if (is_word(word, kWords.at(i))) return static_cast<Choice>(i);
  }
  reject("{} takes {}, not '{}'", option, list_choices<Choice>(), printable(word));
}

/// Seconds, from text such as "30", "500ms" or "5m". Throws InputError.
double parse_duration(std::string_view text, std::string_view option = "--time");

/// Bytes, from text such as "500MB", "4G" or "1.5GiB". Throws InputError.
size_t parse_size(std::string_view text, std::string_view option = "--memory", double least = 1e6);
inline size_t parse_max_size(std::string_view text) { return parse_size(text, "--max-size", 1e3); }

}  // namespace priorfit
