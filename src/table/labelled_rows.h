#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "priorfit/model.h"
#include "priorfit/schema.h"
#include "priorfit/table.h"

namespace priorfit {

using Rows = std::vector<uint32_t>;

/// What predictions are judged against.
struct Labels {
  std::vector<double> values;   ///< The target, or a class's position.
  std::vector<double> weights;  ///< One per row.

  size_t size() const { return values.size(); }
  Labels take(std::span<const uint32_t> rows) const;
};

/// What to do with a label that the schema lacks. Either way there is a warning; and an InputError
/// if the task is binary or most labels are unknown, since the file is then likely the wrong one.
enum class UnknownLabels : uint8_t { kLeaveOut, kOneMoreClass };

struct LabelOptions {
  std::optional<std::string> weight;
  Spelling spelling;
  UnknownLabels unknown = UnknownLabels::kOneMoreClass;
  WarningSink warn;
};

/// The rows that count in a fit or a score.
struct LabelledRows {
  std::vector<size_t> rows;
  Labels labels;
};

/// Leaves out rows with no target or no weight, and a last row of totals. Throws InputError on an
/// unreadable target or weight, or if no row is left.
LabelledRows find_labelled_rows(const Table& table, const TargetSchema& target,
                                const LabelOptions& options);

/// Whether the table has the target column, with some value in it.
bool is_labelled(const Table& table, const TargetSchema& target);

}  // namespace priorfit
