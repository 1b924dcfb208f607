#pragma once

#include <optional>

#include "priorfit/schema.h"
#include "priorfit/table.h"

namespace priorfit {

/// Guesses what a column holds, unless `type` says so. Spelling and date parts are left open:
/// they depend on the rest of the table.
ColumnSchema infer_column(const Column& column, std::optional<ColumnType> type);

/// The parts of a date column that vary, given its spelling.
std::vector<DatePart> varying_date_parts(const Column& column, const Spelling& spelling);

/// "order_id" names an identifier; "price index" and "key length" name measurements.
bool names_identifier(std::string_view name);

/// Whether some whole number has a leading zero, as postcodes do, or too many digits for a double.
bool holds_digit_codes(const Column& column);

}  // namespace priorfit
