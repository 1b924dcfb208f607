#include "table/spelling.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/dates.h"
#include "table/numbers.h"

namespace priorfit {
namespace {

Survey survey_every(const TextCells& cells, ColumnType type, size_t step) {
  const bool date = type == ColumnType::kDate;
  Survey survey;
  for (size_t row = 0; row < cells.size(); row += step) {
    while (row < cells.size() && is_missing(cells[row])) ++row;
    if (row == cells.size()) break;
    const std::string_view text = trim(cells[row]);
    const std::optional<double> first =
        date ? parse_date(text, DateOrder::kMonthFirst) : parse_number(text, DecimalMark::kPoint);
    const std::optional<double> second =
        date ? parse_date(text, DateOrder::kDayFirst) : parse_number(text, DecimalMark::kComma);
    ++survey.cells;
    if (first || second) ++survey.readable;
    if (first && !second) ++survey.first_only;
    if (second && !first) ++survey.second_only;
    if (first && second && first != second && !survey.ambiguous_row) survey.ambiguous_row = row;
  }
  return survey;
}

/// The first or second value of `Choice`, whichever has more cells that only it can read.
template <typename Choice>
std::optional<Choice> verdict(const Survey& survey) {
  if (survey.first_only == survey.second_only) return std::nullopt;
  return static_cast<Choice>(survey.first_only > survey.second_only ? 0 : 1);
}

void reject_if_ambiguous(const Table& table, const SpelledColumn& spelled, size_t row) {
  const std::string text = text_of((*spelled.column)[row]);
  const std::string place = table.place(row, spelled.column->name);
  if (spelled.type == ColumnType::kDate) {
    reject(
        "{}: '{}' could have the day or the month first, and no date in the file settles it; "
        "pass --date-order dmy or --date-order mdy",
        place, printable(text));
  }
  // With no comma in sight, 1.234 is a plain decimal.
  if (text.find(',') == std::string::npos) return;
  reject(
      "{}: the comma in '{}' could mark decimals or thousands, and no number in the file "
      "settles it; pass --decimal comma or --decimal point",
      place, printable(text));
}

template <typename Choice>
void settle(const Table& table, std::span<const SpelledColumn> columns, ColumnType type,
            const Spelling& hints, std::optional<Choice> Spelling::* choice) {
  std::vector<Survey> surveys(columns.size());
  Survey whole;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].type != type || hints.*choice) continue;
    surveys[i] = survey_column(*columns[i].column, type);
    whole.first_only += surveys[i].first_only;
    whole.second_only += surveys[i].second_only;
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].type != type) continue;
    std::optional<Choice>& settled = columns[i].spelling->*choice;
    for (const auto& stronger :
         {verdict<Choice>(whole), verdict<Choice>(surveys[i]), hints.*choice}) {
      if (stronger) settled = stronger;
    }
    const std::optional<size_t> row = surveys[i].ambiguous_row;
    if (!settled && row) reject_if_ambiguous(table, columns[i], *row);
  }
}

}  // namespace

Survey survey_column(const Column& column, ColumnType type) {
  const auto* cells = std::get_if<TextCells>(&column.cells);
  if (cells == nullptr) {
    return {.cells = column.size(), .readable = type == ColumnType::kDate ? 0 : column.size()};
  }
  constexpr size_t kSample = 500;
  const size_t step = std::max<size_t>(1, cells->size() / kSample);
  const Survey sample = survey_every(*cells, type, step);
  const bool open = sample.ambiguous_row && sample.first_only == sample.second_only;
  return open && step > 1 ? survey_every(*cells, type, 1) : sample;
}

void settle_spellings(const Table& table, std::span<const SpelledColumn> columns,
                      const Spelling& hints) {
  settle(table, columns, ColumnType::kNumber, hints, &Spelling::decimal);
  settle(table, columns, ColumnType::kDate, hints, &Spelling::date_order);
}

}  // namespace priorfit
