#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "priorfit/schema.h"
#include "priorfit/table.h"

namespace priorfit {

/// What a column's cells say about the two ways to read them: point or comma for numbers, month or
/// day first for dates.
struct Survey {
  size_t cells = 0;  ///< Looked at; missing values are passed over.
  size_t readable = 0;
  size_t first_only = 0;
  size_t second_only = 0;
  bool has_hundreds = false;            ///< Whole numbers of three digits.
  std::optional<size_t> ambiguous_row;  ///< One whose two readings differ.
};

/// Surveys an even sample of a column as numbers or dates; all of it if that says too little.
Survey survey_column(const Column& column, ColumnType type);

struct SpelledColumn {
  const Column* column;
  ColumnType type;
  Spelling* spelling;  ///< In: what earlier data showed. Out: how to read this table.
};

/// Settles each column's spelling by, in this order, the caller's `hints`, the column's cells, the
/// other columns' cells and earlier data. Throws InputError if that leaves a cell ambiguous.
void settle_spellings(const Table& table, std::span<const SpelledColumn> columns,
                      const Spelling& hints);

/// The same for one column alone.
Spelling settle_spelling(const Table& table, const Column& column, ColumnType type,
                         Spelling earlier, const Spelling& hints);

/// Reads a number or date column, NaN where it is missing. Throws InputError on any other cell.
std::vector<double> read_strictly(const Table& table, const Column& column, ColumnType type,
                                  Spelling spelling, const Spelling& hints);

}  // namespace priorfit
