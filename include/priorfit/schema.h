#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace priorfit {

// Model files store these enumerations by value: append, never reorder.
enum class Task : uint8_t { kBinary, kMulticlass, kRegression };
enum class ColumnType : uint8_t { kNumber, kBoolean, kCategory, kDate, kText, kIgnored };
enum class DatePart : uint8_t { kDays, kMonth, kDayOfMonth, kWeekday, kDayOfYear, kHour };
enum class LabelType : uint8_t { kText, kInteger, kReal, kBoolean };
enum class DecimalMark : uint8_t { kPoint, kComma };
enum class DateOrder : uint8_t { kMonthFirst, kDayFirst };

/// The names that options and reports use, such as "binary" and "category".
std::string_view name_of(Task task);
std::string_view name_of(ColumnType type);
std::string_view name_of(DatePart part);

/// How numbers and dates are written, as far as that is known.
struct Spelling {
  std::optional<DecimalMark> decimal;
  std::optional<DateOrder> date_order;
};

struct ColumnSchema {
  std::string name;
  ColumnType type = ColumnType::kIgnored;
  std::string reason;  ///< Why the column has this type.
  Spelling spelling;
  std::vector<std::string> levels;   ///< Of a category; a level's code is its position.
  std::vector<DatePart> date_parts;  ///< Of a date: the features that it becomes.

  size_t summaries = 0;  ///< Of a text: how many features stand for it among the other columns.

  // Of the training rows, as the column's first feature has them: numbers, codes or days.
  std::vector<double>
      quantiles;  ///< Evenly spaced; the share of missing values is NaN, at the end.
  std::optional<std::pair<double, double>> range;  ///< Of a number or a date.

  bool used() const { return type != ColumnType::kIgnored; }
};

struct TargetSchema {
  std::string name;
  Task task = Task::kRegression;
  std::string reason;
  Spelling spelling;
  std::vector<std::string> classes;  ///< Sorted, and spelled as given. Empty for regression.
  size_t positive_class = 0;         ///< Of a binary task.

  LabelType label_type = LabelType::kText;  ///< What the classes spell, for languages with types.

  /// Empty, or a factor on each class's probability when a label is chosen: a tuned threshold.
  std::vector<double> class_factors;

  /// Predicted values per row: one for regression, else one probability per class.
  size_t outputs() const { return task == Task::kRegression ? 1 : classes.size(); }
  /// Raw scores behind them: one, or with more than two classes one for each.
  size_t scores() const { return task == Task::kMulticlass ? classes.size() : 1; }
};

/// The class to predict: the one whose probability, times its factor if there are any, is greatest.
size_t choose_class(std::span<const double> probabilities, std::span<const double> class_factors);

/// One numeric input of the learners.
struct Feature {
  std::string name;
  size_t column = 0;  ///< Position in `Schema::columns`.
  size_t levels = 0;  ///< Zero unless the values are category codes.
};

/// What every column of a table means. Inferred once, at fit, and saved with the model.
struct Schema {
  std::vector<ColumnSchema> columns;  ///< All but the target.
  TargetSchema target;

  std::vector<Feature> features() const;
  size_t text_columns() const;
};

}  // namespace priorfit
