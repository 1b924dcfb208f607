#pragma once

#include <functional>
#include <string_view>

#include "priorfit/table.h"

// A table on its way from the program, which reads files, to the Python extension of the same
// build, which links no Arrow. It is never stored.
namespace priorfit {

/// Hands `sink` the bytes, piece by piece.
void write_table_bytes(const Table& table, const std::function<void(std::string_view)>& sink);

/// Throws std::out_of_range if they end early.
Table read_table_bytes(std::string_view bytes);

}  // namespace priorfit
