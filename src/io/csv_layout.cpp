#include "io/csv_layout.h"

#include <arrow/csv/parser.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include <ranges>
#include "base/text.h"
#include "io/arrow_status.h"
#include "table/cells.h"
#include "table/numbers.h"

namespace priorfit {
namespace {

constexpr size_t kRowsSampled = 60;

struct Row {
  std::vector<std::string> cells;
  size_t filled = 0;
  size_t number = 0;
  size_t end = 0;
};

/// The first rows that have any value.
std::vector<Row> sample_rows(std::string_view head, char separator) {
  std::vector<Row> rows;
  size_t offset = 0;
  for (size_t number = 1; rows.size() < kRowsSampled; ++number) {
    arrow::csv::BlockParser parser(csv_dialect(separator), -1, -1, 1);
    uint32_t size = 0;
    if (!parser.Parse(head.substr(offset), &size).ok() || size == 0) break;
    Row row{.number = number, .end = offset += size};
    check(parser.VisitLastRow([&](const uint8_t* bytes, uint32_t length, bool /*quoted*/) {
      const std::string_view cell = trim({reinterpret_cast<const char*>(bytes), length});
      row.cells.emplace_back(cell);
      row.filled += cell.empty() ? 0 : 1;
      return arrow::Status::OK();
    }),
          "the header");
    if (row.filled > 0) rows.push_back(std::move(row));
  }
  return rows;
}

/// The commonest number of cells above one, and the share of rows that have it.
std::pair<size_t, double> usual_width(std::span<const Row> rows) {
  std::map<size_t, size_t, std::greater<>> counts;
  for (const Row& row : rows) {
    if (row.cells.size() > 1) ++counts[row.cells.size()];
  }
  if (counts.empty()) return {1, 0};
  const auto [width, count] =
      *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  return {width, static_cast<double>(count) / static_cast<double>(rows.size())};
}

bool is_number(std::string_view cell) {
  return parse_number(cell, DecimalMark::kPoint) || parse_number(cell, DecimalMark::kComma);
}

/// Whether the first row is all words, and stands over a column of numbers.
bool heads_numbers(std::span<const Row> rows) {
  const std::vector<std::string>& names = rows.front().cells;
  if (rows.size() < 4 || std::ranges::any_of(names, [](std::string_view name) {
        return is_missing(name) || is_number(name);
      })) {
    return false;
  }
  return std::ranges::any_of(std::views::iota(size_t{0}, names.size()), [&](size_t j) {
    return std::ranges::all_of(rows.subspan(1), [&](const Row& row) {
      return j < row.cells.size() && is_number(row.cells[j]);
    });
  });
}

/// The header is the first row, unless titles stand above a row that can only be a header.
const Row& find_header(std::span<const Row> rows) {
  const size_t width = usual_width(rows).first;
  const size_t fullest = std::ranges::max(rows, {}, &Row::filled).filled;
  const auto is_title = [&](size_t i) {
    const Row& row = rows[i];
    const bool sparse = row.filled * 2 <= fullest;
    const bool set_apart = rows[i + 1].number > row.number + 1 || row.cells[0].starts_with('#');
    if (row.cells.size() != width) return sparse || set_apart;
    // A header leaves its first cells empty for unnamed indexes; a title does not reach the last.
    if (sparse && row.cells.back().empty()) return true;
    return (row.filled < width || set_apart) && heads_numbers(rows.subspan(i + 1));
  };
  size_t first = 0;
  while (first + 1 < rows.size() && is_title(first)) ++first;
  // Names may be numbers, such as years, but then not all of them are.
  const bool names =
      std::cmp_less(std::ranges::count_if(rows[first].cells, is_number), rows[first].filled) &&
      rows[first].cells.size() == width;
  return rows[names ? first : 0];
}

}  // namespace

arrow::csv::ParseOptions csv_dialect(char separator) {
  arrow::csv::ParseOptions options;
  options.delimiter = separator;
  options.newlines_in_values = true;
  options.ignore_empty_lines = false;
  return options;
}

CsvLayout find_layout(std::string_view head, std::optional<char> separator) {
  CsvLayout layout{.separator = separator.value_or(',')};
  std::vector<Row> rows = sample_rows(head, layout.separator);
  // A rival wins a tie with the comma, since commas are far commoner inside values.
  for (const char rival : std::string_view(separator ? "" : "|;\t")) {
    std::vector<Row> rival_rows = sample_rows(head, rival);
    const double regularity = usual_width(rival_rows).second;
    if (regularity == 0 || regularity < usual_width(rows).second) continue;
    if (find_header(rival_rows).cells.size() == 1) continue;
    layout.separator = rival;
    rows = std::move(rival_rows);
  }
  if (rows.empty()) return layout;
  const Row& header = find_header(rows);
  layout.header_row = header.number;
  layout.body_offset = header.end;
  for (const std::string& cell : header.cells) {
    layout.names.push_back(cell.empty() ? fmt::format("Unnamed: {}", layout.names.size()) : cell);
  }
  return layout;
}

}  // namespace priorfit
