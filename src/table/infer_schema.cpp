#include "table/infer_schema.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "table/infer_column.h"
#include "table/spelling.h"

namespace priorfit {
namespace {

/// The columns that steer the fit rather than feed it, each with its option.
std::map<const Column*, std::string_view> find_roles(const Table& table,
                                                     const FitOptions& options) {
  std::map<const Column*, std::string_view> roles;
  const auto assign = [&](const std::optional<std::string>& name, std::string_view option) {
    if (!name) return;
    const auto [entry, fresh] = roles.emplace(&table.column(*name), option);
    if (!fresh) reject("column '{}' is both {} and {}", printable(*name), entry->second, option);
  };
  assign(options.target, "--target");
  assign(options.weight, "--weight");
  assign(options.group, "--group");
  return roles;
}

void settle_columns(const Table& table, const Spelling& hints, Schema& schema) {
  std::vector<SpelledColumn> spelled;
  spelled.reserve(schema.columns.size());
  for (ColumnSchema& column : schema.columns) {
    spelled.push_back(
        {.column = &table.column(column.name), .type = column.type, .spelling = &column.spelling});
  }
  settle_spellings(table, spelled, hints);
  for (ColumnSchema& column : schema.columns) {
    if (column.type != ColumnType::kDate) continue;
    column.date_parts = varying_date_parts(table.column(column.name), column.spelling);
    column.reason += ", used as";
    for (const DatePart part : column.date_parts) {
      column.reason += fmt::format(" {}", name_of(part));
    }
  }
}

/// For a text model. If no column was taken for text, those of `guessed` that hold words stand in,
/// however few or short their cells.
void keep_only_texts(const Table& table, const std::set<const Column*>& guessed, Schema& schema) {
  const bool found = schema.text_columns() > 0;
  for (ColumnSchema& column : schema.columns) {
    if (column.type == ColumnType::kText) continue;
    const Column& cells = table.column(column.name);
    const bool words = (column.type == ColumnType::kCategory || !column.used()) &&
                       survey_column(cells, ColumnType::kNumber).readable == 0;
    if (!found && words && guessed.contains(&cells)) {
      column = infer_column(cells, ColumnType::kText);
    } else if (column.used()) {
      column = {.name = column.name, .reason = "unused by a text model"};
    }
  }
  if (schema.text_columns() == 0) {
    reject("a text model needs a column of text, and {} has none", table.source());
  }
}

/// Families other than the text ones read summaries of each text, beside any other columns.
void add_summaries(const FitOptions& options, Schema& schema) {
  constexpr size_t kComponents = 16;
  const size_t scores = count_text_scores(schema.target, options.group.has_value());
  for (ColumnSchema& column : schema.columns) {
    if (column.type == ColumnType::kText) {
      column.summaries = kComponents + (scores > 0 ? scores : kComponents);
    }
  }
}

void require_a_feature(const Table& table, const Schema& schema) {
  if (std::ranges::any_of(schema.columns, &ColumnSchema::used)) return;
  if (schema.columns.empty()) reject("{} has no usable column beside the target", table.source());
  constexpr size_t kReasonsShown = 10;
  std::vector<std::string> reasons;
  for (const ColumnSchema& column : schema.columns) {
    if (reasons.size() == kReasonsShown) break;
    reasons.push_back(fmt::format("'{}' ({})", printable(column.name), column.reason));
  }
  reject("{} has no usable column: {}; a column's type can be overridden", table.source(),
         fmt::join(reasons, ", "));
}

}  // namespace

size_t count_text_scores(const TargetSchema& target, bool grouped) {
  constexpr size_t kMostScores = 128;
  return grouped || target.scores() > kMostScores ? 0 : target.scores();
}

Schema infer_schema(const Table& table, TargetSchema target, const FitOptions& options,
                    TextUse text_use, ThreadPool& pool) {
  const auto roles = find_roles(table, options);
  std::map<const Column*, ColumnType> overrides;
  for (const auto& [name, type] : options.types) {
    const Column* column = &table.column(name);
    if (roles.contains(column)) {
      reject("--type cannot apply to '{}', the {} column", printable(name), roles.at(column));
    }
    overrides[column] = type;
  }
  std::vector<const Column*> columns;
  for (const Column& column : table.columns()) {
    if (column.name != target.name) columns.push_back(&column);
  }

  Schema schema{.columns = std::vector<ColumnSchema>(columns.size()), .target = std::move(target)};
  pool.for_each(columns.size(), [&](size_t i) {
    const Column* column = columns[i];
    if (const auto role = roles.find(column); role != roles.end()) {
      schema.columns[i] = {.name = column->name,
                           .reason = fmt::format("the {} column", role->second)};
    } else if (const auto asked = overrides.find(column); asked != overrides.end()) {
      schema.columns[i] = infer_column(*column, asked->second);
    } else {
      schema.columns[i] = infer_column(*column, std::nullopt);
    }
  });
  settle_columns(table, options.spelling, schema);
  if (text_use == TextUse::kTextOnly) {
    std::set<const Column*> guessed(columns.begin(), columns.end());
    std::erase_if(guessed, [&](const Column* column) {
      return roles.contains(column) || overrides.contains(column);
    });
    keep_only_texts(table, guessed, schema);
  } else if (text_use == TextUse::kFeatures || !schema.features().empty()) {
    add_summaries(options, schema);
  }
  require_a_feature(table, schema);
  return schema;
}

}  // namespace priorfit
