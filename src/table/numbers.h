#pragma once

#include <charconv>
#include <cmath>
#include <memory>
#include <optional>
#include <string_view>

#include "priorfit/schema.h"

namespace priorfit {

/// A finite number in plain notation, or else NaN. Inline, as nearly every numeric cell is one.
inline double parse_plain(std::string_view text) {
  double value = 0;
  const char* end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  return error == std::errc() && stop == end && std::isfinite(value) ? value : NAN;
}

/// Reads a trimmed cell as a finite number. Beyond plain notation it takes thousands separators,
/// a currency sign, a per cent sign (50% is 0.5), accountants' parentheses and a time of day (as
/// seconds).
std::optional<double> parse_number(std::string_view text, DecimalMark mark);

}  // namespace priorfit
