#include "table/labelled_rows.h"

#include <algorithm>
#include <cmath>

#include <utility>
#include "base/error.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/levels.h"
#include "table/spelling.h"

namespace priorfit {
namespace {

/// Sums of products of three such numbers stay finite.
constexpr double kLargest = 1e90;

/// "train.csv, row 7, column 'y': 'oops'".
std::string quote_cell(const Table& table, size_t row, const Column& column) {
  return fmt::format("{}: '{}'", table.place(row, column.name), printable(text_of(column[row])));
}

std::vector<double> read_amounts(const Table& table, const Column& column, const Spelling& spelling,
                                 const Spelling& hints) {
  std::vector<double> values = read_strictly(table, column, ColumnType::kNumber, spelling, hints);
  for (size_t row = 0; row < values.size(); ++row) {
    if (std::abs(values[row]) > kLargest) {
      reject("{} is beyond the limit of {}", quote_cell(table, row, column), kLargest);
    }
  }
  return values;
}

std::vector<double> read_weights(const Table& table, const LabelOptions& options) {
  if (!options.weight) return std::vector(table.rows(), 1.0);
  const Column& column = table.column(*options.weight);
  std::vector<double> weights = read_amounts(table, column, {}, options.spelling);
  for (size_t row = 0; row < weights.size(); ++row) {
    if (std::isnan(weights[row]) || weights[row] < 0) {
      reject("{}; a weight must be present, and zero or more", quote_cell(table, row, column));
    }
  }
  return weights;
}

/// Each row's class; NaN for a missing label, and the number of classes for an unknown one.
std::vector<double> read_classes(const Table& table, const Column& column,
                                 const TargetSchema& target, const LabelOptions& options) {
  const LevelIndex index(target.classes);
  std::vector<double> values(column.size(), kMissing);
  std::vector<size_t> unknown;
  for (size_t row = 0; row < column.size(); ++row) {
    if (const std::optional<uint32_t> code = index.find(column[row])) {
      values[row] = *code;
    } else if (!is_missing_label(column[row]) && text_of(column[row]) != "-") {
      values[row] = static_cast<double>(target.classes.size());
      unknown.push_back(row);
    }
  }
  if (unknown.empty()) return values;
  const std::string message =
      quote_cell(table, unknown[0], column) + " is not a class of the training table";
  if (target.task == Task::kBinary || unknown.size() * 2 > values.size()) throw InputError(message);
  if (options.warn) {
    options.warn(
        fmt::format("{}; {} {}", message, count_of(unknown.size(), "such row is", "such rows are"),
                    options.unknown == UnknownLabels::kLeaveOut ? "left out" : "counted as wrong"));
  }
  return values;
}

/// The rows from the first up to the second are the table's own. Beyond them are a spreadsheet's
/// summaries, one of whose targets is the sum of the table's: the first row, or the last few.
std::pair<size_t, size_t> rows_within_totals(std::span<const double> targets) {
  constexpr size_t kRowsToBeSure = 10;
  constexpr size_t kMostSummaries = 5;
  const auto has_total = [](std::span<const double> body, std::span<const double> summaries) {
    double sum = 0;
    double largest = 0;
    for (const double value : body) {
      if (std::isnan(value)) continue;
      sum += value;
      largest = std::max(largest, std::abs(value));
    }
    return body.size() >= kRowsToBeSure && std::abs(sum) > 2 * largest &&
           std::ranges::any_of(summaries, [&](double value) {
             return std::abs(value - sum) <= 1e-4 * std::abs(sum);
           });
  };
  const size_t size = targets.size();
  for (size_t count = 1; count <= kMostSummaries && count < size; ++count) {
    if (has_total(targets.first(size - count), targets.last(count))) return {0, size - count};
  }
  return {size > 0 && has_total(targets.subspan(1), targets.first(1)) ? 1 : 0, size};
}

}  // namespace

Labels Labels::take(std::span<const uint32_t> rows) const {
  Labels taken{.values = std::vector<double>(rows.size()),
               .weights = std::vector<double>(rows.size())};
  for (size_t i = 0; i < rows.size(); ++i) {
    taken.values[i] = values[rows[i]];
    taken.weights[i] = weights[rows[i]];
  }
  return taken;
}

LabelledRows find_labelled_rows(const Table& table, const TargetSchema& target,
                                const LabelOptions& options) {
  const Column& column = table.column(target.name);
  const bool regression = target.task == Task::kRegression;
  std::vector<double> values = regression
                                   ? read_amounts(table, column, target.spelling, options.spelling)
                                   : read_classes(table, column, target, options);
  const auto [first, end] =
      regression ? rows_within_totals(values) : std::pair(size_t{0}, values.size());
  if (const size_t count = values.size() - (end - first); count > 0 && options.warn) {
    options.warn(fmt::format(
        "{} {} left out", quote_cell(table, first > 0 ? 0 : end, column),
        count == 1 ? "is the total; its row is" : "starts a summary with the total; its rows are"));
  }
  const std::vector<double> weights = read_weights(table, options);
  const bool known_only = !regression && options.unknown == UnknownLabels::kLeaveOut;
  LabelledRows kept;
  std::vector<size_t> unlabelled;
  for (size_t row = first; row < end; ++row) {
    if (std::isnan(values[row])) {
      unlabelled.push_back(row);
    } else if (weights[row] > 0 &&
               (!known_only || values[row] < static_cast<double>(target.classes.size()))) {
      kept.rows.push_back(row);
      kept.labels.values.push_back(values[row]);
      kept.labels.weights.push_back(weights[row]);
    }
  }
  if (kept.rows.empty()) {
    reject("{}: no row has a target{}", table.source(),
           options.weight ? " and a weight above zero" : "");
  }
  if (!unlabelled.empty() && options.warn) {
    options.warn(fmt::format("{} is a missing target; {} left out",
                             quote_cell(table, unlabelled[0], column),
                             count_of(unlabelled.size(), "such row is", "such rows are")));
  }
  return kept;
}

bool is_labelled(const Table& table, const TargetSchema& target) {
  const Column* column = table.find(target.name);
  for (size_t row = 0; column != nullptr && row < column->size(); ++row) {
    if (!is_missing_label((*column)[row])) return true;
  }
  return false;
}

}  // namespace priorfit
