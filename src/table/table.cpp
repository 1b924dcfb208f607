#include "priorfit/table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "table/limits.h"

namespace priorfit {
namespace {

/// Equal for "Weekly Hours" and "weekly_hours".
std::string name_key(std::string_view name) {
  std::string key = fold_case(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '\t'; });
  return key;
}

}  // namespace

void TextCells::refuse() { reject("a column holds over 4 GiB of text, which is the limit"); }

void TextCells::append(const TextCells& more) {
  require_room(more.bytes());
  const size_t first = offsets_.size();
  offsets_.insert(offsets_.end(), more.offsets_.begin() + 1, more.offsets_.end());
  for (uint32_t& offset : std::span(offsets_).subspan(first)) offset += bytes_.size();
  bytes_.append(more.bytes_);
}

size_t Column::size() const {
  return std::visit([](const auto& values) { return values.size(); }, cells);
}

Column Column::take(std::span<const size_t> rows) const {
  return std::visit(
      [&]<typename Cells>(const Cells& all) {
        Cells kept;
        for (const size_t row : rows) kept.push_back(all[row]);
        return Column{.name = name, .cells = std::move(kept), .nominal = nominal};
      },
      cells);
}

Table::Table(std::string source, std::vector<size_t> row_numbers)
    : source_(std::move(source)), row_numbers_(std::move(row_numbers)) {}

Table& Table::add(Column column) {
  const size_t expected = columns_.empty() ? row_numbers_.size() : rows();
  if ((!columns_.empty() || expected > 0) && column.size() != expected) {
    reject("{}: column '{}' has {}, but the table has {}", source_, printable(column.name),
           count_of(column.size(), "row"), expected);
  }
  if (columns_.size() == kMaxColumns) {
    reject("{} has over {}, which is the limit", source_, count_of(kMaxColumns, "column"));
  }
  if (!positions_.emplace(column.name, columns_.size()).second) {
    reject("{}: two columns are named '{}'; rename one", source_, printable(column.name));
  }
  rows_ = column.size();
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

Table Table::numbered_as(std::span<const size_t> rows) const {
  std::vector<size_t> numbers(rows.size());
  std::ranges::transform(rows, numbers.begin(), [&](size_t row) { return row_number(row); });
  return Table(source_, std::move(numbers));
}

Table Table::take(std::span<const size_t> rows) const {
  Table taken = numbered_as(rows);
  for (const Column& column : columns_) taken.add(column.take(rows));
  return taken;
}

Table Table::take(std::span<const size_t> rows, std::string_view column_name) const {
  return std::move(numbered_as(rows).add(column(column_name).take(rows)));
}

void Table::discard(const Column& column) {
  const auto* text = std::get_if<TextCells>(&column.cells);
  const bool large =
      column.size() * sizeof(double) + (text == nullptr ? 0 : text->bytes()) > kMegabyte;
  columns_[positions_.at(column.name)].cells.emplace<std::vector<double>>();
  if (large) return_freed_memory();
}

}  // namespace priorfit
