#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "base/thread_pool.h"
#include "priorfit/fit.h"
#include "priorfit/schema.h"
#include "priorfit/table.h"
#include "table/infer_schema.h"
#include "table/labelled_rows.h"
#include "table/texts.h"

namespace priorfit {

/// A table made ready for learners. Rows without a target or with no weight are gone.
struct Dataset {
  Schema schema;
  Matrix features;  ///< A column for each of `schema.features()`.
  TextCells texts;  ///< The text columns' cells, row after row.
  Labels labels;
  std::vector<uint32_t> groups;  ///< Empty without a group column.
  std::vector<double> times;     ///< Empty without an order column.
  /// The rows after these came from a validation table, and shape nothing but the choice of model.
  size_t training_rows = 0;
  std::vector<size_t> table_rows;  ///< Where each training row is in its table.
  size_t table_size = 0;           ///< With the rows that are gone.

  size_t rows() const { return labels.size(); }
  TextView text_view() const {
    return {.cells = &texts, .rows = rows(), .columns = schema.text_columns()};
  }
};

/// Infers the schema of `table` and encodes it, followed by `options.validation` if there is one.
Dataset make_dataset(const Table& table, const FitOptions& options, const FitHooks& hooks,
                     ThreadPool& pool, TextUse text_use = TextUse::kAny);

}  // namespace priorfit
