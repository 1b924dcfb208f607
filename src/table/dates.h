#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "priorfit/schema.h"

namespace priorfit {

/// Reads a trimmed cell as seconds since 1970, in UTC if it names an offset.
///
/// Takes 2026-03-04, 2026-03, 3/4/2026, 3/4/26, 04.03.2026, 4 Mar 2026, March 4, 2026 and Mar-2026,
/// each with an optional time. `order` decides only what the spelling leaves open.
std::optional<double> parse_date(std::string_view text, DateOrder order);

/// Reads a trimmed cell such as 14:30 or 2:30:05 PM as seconds since midnight.
std::optional<double> parse_time(std::string_view text);

/// Seconds since 1970 in ISO 8601, to the microsecond, and with no time if that is midnight.
std::string format_date(double seconds);

/// One feature of a time that `parse_date` gave.
double date_part(double seconds, DatePart part);

}  // namespace priorfit
