#pragma once

#include <string>
#include <string_view>

namespace priorfit {

/// Text as a field of a CSV file. Unless `verbatim`, what a spreadsheet would run as a formula gets
/// a leading apostrophe.
std::string csv_field(std::string_view text, bool verbatim = false);

}  // namespace priorfit
