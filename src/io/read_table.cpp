#include <utility>
#include <vector>

#include "priorfit/io.h"
#include "table/cells.h"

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

Table read_table(const std::filesystem::path& path, const ReadOptions& options) {
  const std::unique_ptr<TableStream> stream = open_table(path, options);
  std::string source;
  std::vector<size_t> row_numbers;
  std::vector<Column> columns;
  while (const std::optional<Table> batch = stream->next()) {
    source = batch->source();
    for (size_t row = 0; row < batch->rows(); ++row) row_numbers.push_back(batch->row_number(row));
    for (size_t j = 0; j < batch->columns().size(); ++j) {
      if (j == columns.size()) columns.push_back({.name = batch->columns()[j].name});
      append(batch->columns()[j], columns[j]);
    }
  }
  Table table(std::move(source), std::move(row_numbers));
  for (Column& column : columns) table.add(std::move(column));
  return table;
}

}  // namespace priorfit
