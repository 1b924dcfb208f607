#pragma once

#include <arrow/csv/options.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace priorfit {

/// Where the table lies in a text file.
struct CsvLayout {
  char separator = ',';
  std::vector<std::string> names;  ///< Empty if the text has no row with a value.
  size_t header_row = 0;           ///< From 1.
  size_t body_offset = 0;          ///< Of the row after the header.
};

/// Finds the separator, unless it is given, and the header under any title in a file's first lines.
CsvLayout find_layout(std::string_view head, std::optional<char> separator);

/// RFC 4180, with an empty line as a row of empty cells, so that rows count as in a spreadsheet.
arrow::csv::ParseOptions csv_dialect(char separator);

}  // namespace priorfit
