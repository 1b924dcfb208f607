#include "priorfit/table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace priorfit {
namespace {

/// Equal for "Weekly Hours" and "weekly_hours".
std::string name_key(std::string_view name) {
  std::string key = fold_case(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '\t'; });
  return key;
}

}  // namespace

void TextCells::append(const TextCells& more) {
  const size_t first = offsets_.size();
  offsets_.insert(offsets_.end(), more.offsets_.begin() + 1, more.offsets_.end());
  for (size_t& offset : std::span(offsets_).subspan(first)) offset += bytes_.size();
  bytes_.append(more.bytes_);
}

size_t Column::size() const {
  return std::visit([](const auto& values) { return values.size(); }, cells);
}

Table::Table(std::string source, std::vector<size_t> row_numbers)
    : source_(std::move(source)), row_numbers_(std::move(row_numbers)) {}

Table& Table::add(Column column) {
  const size_t expected = columns_.empty() ? row_numbers_.size() : rows();
  if ((!columns_.empty() || expected > 0) && column.size() != expected) {
    reject("{}: column '{}' has {}, but the table has {}", source_, printable(column.name),
           count_of(column.size(), "row"), expected);
  }
  if (!positions_.emplace(column.name, columns_.size()).second) {
    reject("{}: two columns are named '{}'; rename one", source_, printable(column.name));
  }
  columns_.push_back(std::move(column));
  return *this;
}

Table& Table::add(std::string name, std::vector<double> numbers) {
  return add(Column{.name = std::move(name), .cells = std::move(numbers)});
}

Table& Table::add(std::string name, const std::vector<std::string>& strings) {
  TextCells cells;
  for (const std::string& text : strings) cells.push_back(text);
  return add(Column{.name = std::move(name), .cells = std::move(cells)});
}

const Column* Table::find(std::string_view name) const {
  if (const auto exact = positions_.find(name); exact != positions_.end()) {
    return &columns_[exact->second];
  }
  const std::string wanted = name_key(name);
  const auto matches = [&](const Column& column) { return name_key(column.name) == wanted; };
  if (std::ranges::count_if(columns_, matches) != 1) return nullptr;
  return &*std::ranges::find_if(columns_, matches);
}

const Column& Table::column(std::string_view name) const {
  if (const Column* found = find(name)) return *found;
  constexpr size_t kNamesShown = 30;
  std::vector<std::string> names;
  for (const Column& column : columns().first(std::min(kNamesShown, columns_.size()))) {
    names.push_back(printable(column.name));
  }
  reject("{} has no column '{}'; its columns are: {}{}", source_, printable(name),
         fmt::join(names, ", "), columns_.size() > kNamesShown ? ", ..." : "");
}

std::string Table::place(size_t row, std::string_view column_name) const {
  return fmt::format("{}, row {}, column '{}'", source_, row_number(row), printable(column_name));
}

Table Table::take(std::span<const size_t> rows) const {
  std::vector<size_t> numbers(rows.size());
  std::ranges::transform(rows, numbers.begin(), [&](size_t row) { return row_number(row); });
  Table taken(source_, std::move(numbers));
  for (const Column& column : columns_) {
    std::visit(
        [&]<typename Cells>(const Cells& cells) {
          Cells kept;
          for (const size_t row : rows) kept.push_back(cells[row]);
          taken.add(Column{.name = column.name, .cells = std::move(kept)});
        },
        column.cells);
  }
  return taken;
}

}  // namespace priorfit
