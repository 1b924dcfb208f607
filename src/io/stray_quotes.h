#pragma once

#include <string_view>

#include "priorfit/table.h"

namespace priorfit {

/// Throws InputError if a cell of `batch`, which was parsed from `text`, is really several rows
/// between two quotes that were not meant to pair up.
void reject_stray_quotes(const Table& batch, std::string_view text, char separator);

}  // namespace priorfit
