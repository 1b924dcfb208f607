#include "table/table_bytes.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace priorfit {
namespace {

/// Each piece is an array, after its length in bytes.
template <typename Items>
void put(const Items& items, std::string& out) {
  const uint64_t size = std::span(items).size_bytes();
  out.append(reinterpret_cast<const char*>(&size), sizeof size);
  out.append(reinterpret_cast<const char*>(items.data()), size);
}

std::string_view cut(std::string_view& bytes, size_t size) {
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

std::string_view take_text(std::string_view& bytes) {
  uint64_t size = 0;
  std::ranges::copy(cut(bytes, sizeof size), reinterpret_cast<char*>(&size));
  return cut(bytes, size);
}

template <typename T>
std::vector<T> take(std::string_view& bytes) {
  const std::string_view piece = take_text(bytes);
  std::vector<T> items(piece.size() / sizeof(T));
  std::copy_n(piece.begin(), items.size() * sizeof(T), reinterpret_cast<char*>(items.data()));
  return items;
}

}  // namespace

void write_table_bytes(const Table& table, const std::function<void(std::string_view)>& sink) {
  std::string out;
  put(table.source(), out);
  put(table.format(), out);
  std::vector<size_t> numbers(table.rows());
  for (size_t row = 0; row < numbers.size(); ++row) numbers[row] = table.row_number(row);
  put(numbers, out);
  for (const Column& column : table.columns()) {
    const auto* cells = std::get_if<TextCells>(&column.cells);
    put(column.name, out);
    put(std::array{cells != nullptr, column.nominal}, out);
    if (cells == nullptr) {
      put(std::get<std::vector<double>>(column.cells), out);
    } else {
      std::vector<uint32_t> sizes(cells->size());
      for (size_t row = 0; row < sizes.size(); ++row) sizes[row] = (*cells)[row].size();
      put(sizes, out);
      for (size_t row = 0; row < sizes.size(); ++row) out += (*cells)[row];
    }
    sink(std::exchange(out, {}));
  }
  sink(out);
}

Table read_table_bytes(std::string_view bytes) {
  const std::string source(take_text(bytes));
  const std::string format(take_text(bytes));
  Table table(source, take<size_t>(bytes));
  table.set_format(format);
  while (!bytes.empty()) {
    Column column{.name = std::string(take_text(bytes))};
    const std::string_view flags = take_text(bytes);
    column.nominal = flags.at(1) != 0;
    if (flags.at(0) == 0) {
      column.cells = take<double>(bytes);
    } else {
      TextCells& cells = column.cells.emplace<TextCells>();
      for (const uint32_t size : take<uint32_t>(bytes)) cells.push_back(cut(bytes, size));
    }
    table.add(std::move(column));
  }
  return table;
}

}  // namespace priorfit
