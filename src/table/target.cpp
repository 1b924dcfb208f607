#include "table/target.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include <cmath>
#include <set>
#include <span>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/infer_column.h"
#include "table/levels.h"
#include "table/limits.h"
#include "table/numbers.h"
#include "table/spelling.h"

namespace priorfit {
namespace {

/// Whole numbers with up to this many distinct values are classes, as in PriorTune.
constexpr size_t kMaxIntegerClasses = 10;

/// Why a column of numbers is, or is not, a quantity to regress on.
std::pair<bool, std::string> is_quantity(const Column& column, const Spelling& spelling) {
  constexpr std::array kClassNames{"label",    "labels",   "class",      "category",
                                   "label_id", "class_id", "category_id"};
  const bool named = std::ranges::any_of(
      kClassNames, [&](const char* name) { return is_word(trim(column.name), name); });
  const size_t most = named ? kMaxClasses : kMaxIntegerClasses;
  std::set<double> distinct;
  size_t cells = 0;
  bool whole = true;
  for (size_t row = 0; row < column.size() && distinct.size() <= most; ++row) {
    const double value = read_value(column[row], ColumnType::kNumber, spelling).value_or(kMissing);
    if (std::isnan(value)) continue;
    ++cells;
    distinct.insert(value);
    whole &= value == std::floor(value);
  }
  // Many classes are numbered without gaps, from 0 or 1.
  const bool numbered = whole && !distinct.empty() && *distinct.begin() >= 0 &&
                        *distinct.rbegin() <= static_cast<double>(distinct.size());
  if (distinct.size() > (numbered ? most : kMaxIntegerClasses)) {
    return {true, fmt::format("numbers with over {} distinct values", kMaxIntegerClasses)};
  }
  if (distinct.size() <= 2) return {false, "two distinct numbers"};
  if (!whole) return {true, "numbers with fractions"};
  if (distinct.size() * 2 > cells) return {true, "whole numbers that rarely repeat"};
  return {false, fmt::format("{} distinct whole numbers", distinct.size())};
}

void list_classes(const Table& table, const Column& column, TargetSchema& target,
                  const WarningSink& warn) {
  Levels levels = collect_levels(column);
  // Among numbers or flags, NA is a missing value. Among words, it is a class if it is common.
  if (std::ranges::all_of(levels.names, [&](std::string_view name) {
        return read_value(name, ColumnType::kNumber, target.spelling).has_value();
      })) {
    if (levels.names.size() > 2) std::erase(levels.names, "-");
    std::erase_if(levels.names, [](std::string_view name) { return is_missing_label(name); });
    sort_levels(levels.names);
  } else if (levels.names.size() > 2) {
    constexpr double kMostUnlabelled = 0.2;
    drop_missing_words(column, levels, kMostUnlabelled);
  }
  if (!levels.merged.first.empty() && warn) {
    warn(fmt::format("{}: the labels '{}' and '{}' are taken as one class", table.source(),
                     printable(levels.merged.first), printable(levels.merged.second)));
  }
  target.classes = std::move(levels.names);
  const std::string where = fmt::format("{}, column '{}'", table.source(), printable(target.name));
  if (target.classes.empty()) reject("{}: the target is empty", where);
  if (target.classes.size() == 1) {
    reject("{}: the target has only one class, '{}'", where, printable(target.classes[0]));
  }
  if (target.classes.size() > kMaxClasses) {
    reject("{}: the target has {} distinct labels, and the limit is {} classes", where,
           target.classes.size(), kMaxClasses);
  }
}

/// The narrowest type that gives every label back as it is spelled, or as the same number.
LabelType label_type_of(std::span<const std::string> labels) {
  const auto all = [&](const auto& holds) { return std::ranges::all_of(labels, holds); };
  if (all([](std::string_view label) {
        return is_word(label, "true") || is_word(label, "false");
      })) {
    return LabelType::kBoolean;
  }
  const auto spells = [](std::string_view label, std::string_view suffix) {
    const std::optional<double> number = parse_number(label, DecimalMark::kPoint);
    return number && label == text_of(*number).append(suffix);
  };
  if (!all([&](std::string_view label) { return spells(label, "") || spells(label, ".0"); })) {
    return LabelType::kText;
  }
  const bool whole = all(
      [](std::string_view label) { return label.find_first_of(".e") == std::string_view::npos; });
  return whole ? LabelType::kInteger : LabelType::kReal;
}

}  // namespace

TargetSchema infer_target(const Table& table, const FitOptions& options, const WarningSink& warn) {
  const Column& column = table.column(options.target);
  const std::optional<Task> task = options.task;
  TargetSchema target{.name = column.name, .reason = "as asked"};
  const Survey survey = survey_column(column, ColumnType::kNumber);
  const bool numeric = survey.readable * 2 > survey.cells;
  const bool guessed = !task && !options.label_type && !options.classify && !column.nominal;
  if (numeric && (guessed || task == Task::kRegression)) {
    target.spelling = settle_spelling(table, column, ColumnType::kNumber, {}, options.spelling);
  }
  if (task == Task::kRegression) return target;
  if (guessed && numeric) {
    bool quantity = false;
    std::tie(quantity, target.reason) = is_quantity(column, target.spelling);
    if (quantity && !holds_digit_codes(column)) return target;
  }
  list_classes(table, column, target, warn);
  const size_t classes = target.classes.size();
  if (task == Task::kBinary && classes > 2) {
    reject("{}, column '{}': a binary task needs 2 classes, but the target has {}", table.source(),
           printable(target.name), classes);
  }
  target.task = task.value_or(classes == 2 ? Task::kBinary : Task::kMulticlass);
  if (!task && (!guessed || classes > kMaxIntegerClasses || survey.readable < survey.cells)) {
    target.reason = count_of(classes, "distinct label");
  }
  target.label_type = options.label_type.value_or(label_type_of(target.classes));
  if (target.task == Task::kBinary) target.positive_class = 1;
  return target;
}

size_t find_class(const TargetSchema& target, const std::string& label, std::string_view option) {
  constexpr size_t kShown = 20;
  if (target.classes.empty()) reject("{} needs classes, but this is a regression", option);
  if (const std::optional<uint32_t> found = LevelIndex(target.classes).find(label)) return *found;
  std::vector<std::string> names;
  for (size_t k = 0; k < std::min(kShown, target.classes.size()); ++k) {
    names.push_back(printable(target.classes[k]));
  }
  reject("{} '{}' is not a class; the classes are '{}'{}", option, printable(label),
         fmt::join(names, names.size() == 2 ? "' and '" : "', '"),
         target.classes.size() > kShown ? ", ..." : "");
}

size_t find_positive_class(const TargetSchema& target, const std::string& label) {
  if (target.task != Task::kBinary) {
    reject("--positive needs a binary task, but this one is {}", name_of(target.task));
  }
  return find_class(target, label, "--positive");
}

}  // namespace priorfit
