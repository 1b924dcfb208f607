#include <utility>
#include <vector>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "priorfit/table.h"
#include "table/cells.h"
#include "table/limits.h"

namespace priorfit {
namespace {

void append_as_text(const Column& from, TextCells& to) {
  if (const auto* text = std::get_if<TextCells>(&from.cells)) {
    to.append(*text);
  } else {
    for (size_t row = 0; row < from.size(); ++row) to.push_back(text_of(from[row]));
  }
}

void append(const Column& from, Column& to) {
  auto* numbers = std::get_if<std::vector<double>>(&to.cells);
  const auto* more = std::get_if<std::vector<double>>(&from.cells);
  if (numbers != nullptr && more != nullptr) {
    numbers->insert(numbers->end(), more->begin(), more->end());
    return;
  }
  if (numbers != nullptr) {
    TextCells earlier;
    append_as_text(to, earlier);
    to.cells = std::move(earlier);
  }
  append_as_text(from, std::get<TextCells>(to.cells));
}

}  // namespace

Table TableStream::read_all(std::optional<size_t> memory) {
  const MemoryLimit limit(memory);
  std::string source;
  std::vector<size_t> row_numbers;
  std::vector<Column> columns;
  while (std::optional<Table> batch = next()) {
    source = batch->source();
    const size_t rows = row_numbers.size() + batch->rows();
    if (rows > kMaxRows) {
      reject("{} has over {}, which is the limit", source, count_of(kMaxRows, "row"));
    }
    if (limit.nearly_reached()) {
      throw OutOfRoom(fmt::format("{} does not fit in the memory limit of {}: its first {} fill it",
                                  source, size_text(limit.bytes()), count_of(rows, "row")));
    }
    for (size_t row = 0; row < batch->rows(); ++row) row_numbers.push_back(batch->row_number(row));
    if (columns.empty()) {
      columns = std::move(*batch).release();
    } else {
      for (size_t j = 0; j < columns.size(); ++j) append(batch->columns()[j], columns[j]);
    }
  }
  Table table(std::move(source), std::move(row_numbers));
  for (Column& column : columns) table.add(std::move(column));
  table.set_format(format());
  return table;
}

}  // namespace priorfit
