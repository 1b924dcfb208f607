#pragma once

#include <optional>
#include <string>

#include "priorfit/schema.h"
#include "table/choices.h"

namespace priorfit::python {

inline Spelling spelling_of(const std::optional<std::string>& decimal,
                            const std::optional<std::string>& date_order) {
  Spelling spelling;
  if (decimal) spelling.decimal = parse_choice<DecimalMark>("decimal", *decimal);
  if (date_order) spelling.date_order = parse_choice<DateOrder>("date_order", *date_order);
  return spelling;
}

}  // namespace priorfit::python
