#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace priorfit {

/// One raw value. NaN and the empty string mean missing.
using Cell = std::variant<double, std::string_view>;

/// UTF-8 strings stored end to end. Adding more than 4 GiB in all throws InputError.
class TextCells {
 public:
  void reserve(size_t cells, size_t bytes) {
    offsets_.reserve(cells + 1);
    bytes_.reserve(bytes);
  }
  void push_back(std::string_view text) {
    require_room(text.size());
    bytes_.append(text);
    offsets_.push_back(static_cast<uint32_t>(bytes_.size()));
  }
  void append(const TextCells& more);
  void clear() {
    bytes_.clear();
    offsets_.resize(1);
  }
  size_t size() const { return offsets_.size() - 1; }
  size_t bytes() const { return bytes_.size(); }
  std::string_view operator[](size_t row) const {
    return {bytes_.data() + offsets_[row], offsets_[row + 1] - offsets_[row]};
  }

 private:
  void require_room(size_t more) const {
    if (bytes_.size() + more > UINT32_MAX) refuse();
  }
  [[noreturn]] static void refuse();

  std::string bytes_;
  std::vector<uint32_t> offsets_{0};
};

/// A column as it was given. What it means (number, category, date) is the schema's business.
struct Column {
  std::string name;
  std::variant<std::vector<double>, TextCells> cells;
  bool nominal = false;  ///< Whether its file declares it a category, whatever it holds.

  size_t size() const;
  /// A copy of the given rows.
  Column take(std::span<const size_t> rows) const;
  Cell operator[](size_t row) const {
    if (const auto* text = std::get_if<TextCells>(&cells)) return (*text)[row];
    return std::get<std::vector<double>>(cells)[row];
  }
};

/// Named columns of equal length.
class Table {
 public:
  /// `source` and `row_numbers` place a row in messages. Without the latter, rows count from 1.
  explicit Table(std::string source = "the table", std::vector<size_t> row_numbers = {});

  Table& add(Column column);
  Table& add(std::string name, std::vector<double> numbers);
  Table& add(std::string name, const std::vector<std::string>& strings);

  size_t rows() const { return rows_; }
  std::span<const Column> columns() const { return columns_; }
  /// Moves the columns out.
  std::vector<Column> release() && { return std::move(columns_); }
  const std::string& source() const { return source_; }
  /// How its file was read, in words. Empty if it came from none.
  const std::string& format() const { return format_; }
  void set_format(std::string format) { format_ = std::move(format); }
  size_t row_number(size_t row) const { return row_numbers_.empty() ? row + 1 : row_numbers_[row]; }

  /// The column of this name or, failing that, the only one that differs from it just in letter
  /// case, spaces and underscores. Null if there is none.
  const Column* find(std::string_view name) const;
  /// As `find`, but throws InputError.
  const Column& column(std::string_view name) const;
  /// "train.csv, row 7, column 'age'".
  std::string place(size_t row, std::string_view column_name) const;
  /// A copy of the given rows, which keep their numbers.
  Table take(std::span<const size_t> rows) const;
  /// The same, of one column.
  Table take(std::span<const size_t> rows, std::string_view column_name) const;
  /// Frees the cells of one of its columns, which must not be read again. Threads may discard
  /// different columns at once.
  void discard(const Column& column);

 private:
  Table numbered_as(std::span<const size_t> rows) const;

  std::string source_;
  std::string format_;
  size_t rows_ = 0;
  std::vector<size_t> row_numbers_;
  std::vector<Column> columns_;
  std::map<std::string, size_t, std::less<>> positions_;
};

/// A table that arrives in batches of rows, so that it need not fit in memory.
class TableStream {
 public:
  virtual ~TableStream() = default;
  /// The next batch, or nothing at the end. The first always comes, even if it has no rows.
  virtual std::optional<Table> next() = 0;
  /// How the batches so far were read, in words.
  virtual std::string format() const { return {}; }
  /// All the remaining batches as one table. Throws InputError as soon as it is plain that the
  /// process would hold more than `memory` bytes, or than its container or machine has.
  Table read_all(std::optional<size_t> memory = std::nullopt);
};

}  // namespace priorfit
