#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "priorfit/schema.h"
#include "priorfit/table.h"

namespace priorfit {

/// A double holds every integer below this.
constexpr double kExactIntegers = 0x1p53;
constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

/// Whether a cell holds nothing at all.
bool is_empty(const Cell& cell);

/// Whether a cell is empty, or a usual word for a missing measurement such as NA, null or "?".
/// Among categories and labels those words may be values: see `drop_missing_words`.
bool is_missing(const Cell& cell);

/// As `is_missing`, but words that can name an outcome, such as None or Missing, are labels.
bool is_missing_label(const Cell& cell);

/// A cell's trimmed text; a number's is its shortest exact spelling.
std::string text_of(const Cell& cell);

/// Reads true/false, yes/no and their initials, in any letter case.
std::optional<bool> parse_boolean(std::string_view text);

/// Reads a cell as a number, a boolean (0 or 1) or a date (seconds since 1970). Gives kMissing for
/// a missing value and nothing for an unreadable one, as 1,234 or 03/04/2026 is while `spelling`
/// leaves it open.
std::optional<double> read_value(const Cell& cell, ColumnType type, const Spelling& spelling);

}  // namespace priorfit
