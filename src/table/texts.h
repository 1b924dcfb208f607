#pragma once

#include <cstddef>
#include <string_view>

#include "priorfit/table.h"

namespace priorfit {

/// A window on the cells of a table's text columns, which are stored row after row.
struct TextView {
  const TextCells* cells = nullptr;
  size_t rows = 0;
  size_t columns = 0;
  size_t first_row = 0;

  std::string_view operator()(size_t row, size_t column) const {
    return (*cells)[(first_row + row) * columns + column];
  }
  TextView slice(size_t first, size_t count) const {
    return {.cells = cells, .rows = count, .columns = columns, .first_row = first_row + first};
  }
};

}  // namespace priorfit
