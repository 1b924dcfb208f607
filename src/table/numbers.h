#pragma once

#include <optional>
#include <string_view>

#include "priorfit/schema.h"

namespace priorfit {

/// Reads a trimmed cell as a finite number. Beyond plain notation it takes thousands separators,
/// a currency sign, a per cent sign (50% is 0.5), accountants' parentheses and a time of day (as
/// seconds).
std::optional<double> parse_number(std::string_view text, DecimalMark mark);

}  // namespace priorfit
