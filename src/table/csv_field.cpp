#include "table/csv_field.h"

#include "base/text.h"
#include "table/numbers.h"

namespace priorfit {
namespace {

/// Signs alone and signed numbers are harmless, and keep their spelling.
bool could_run(std::string_view cell) {
  const std::string_view text = trim(cell);
  if (text.find_first_of("=+-@") != 0 || text.find_first_not_of("=+-@") == std::string_view::npos) {
    return false;
  }
  return !parse_number(text, DecimalMark::kPoint) && !parse_number(text, DecimalMark::kComma);
}

}  // namespace

std::string csv_field(std::string_view text, bool verbatim) {
  const std::string_view guard = !verbatim && could_run(text) ? "'" : "";
  // Semicolons and tabs too, which some spreadsheets split at.
  if (text.find_first_of(",\"\r\n;\t") == std::string_view::npos) {
    return std::string(guard).append(text);
  }
  std::string quoted = std::string("\"").append(guard);
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted += '"';
}

}  // namespace priorfit
