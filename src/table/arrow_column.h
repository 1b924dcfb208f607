#pragma once

#include <cstddef>
#include <optional>

#include "priorfit/table.h"
#include "table/arrow_abi.h"

namespace priorfit {

/// Copies `rows` values of an Arrow array, from `first` on. Nothing if its type is nested or
/// unknown.
///
/// Numbers stay numbers. Other values, such as dates and integers too long for a double, become the
/// text that a CSV file would hold, so that one set of rules types every source.
std::optional<Column> import_column(const ArrowSchema& schema, const ArrowArray& array,
                                    size_t first, size_t rows);

}  // namespace priorfit
