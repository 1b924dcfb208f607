#include "search/recipe.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "base/error.h"

namespace priorfit {
namespace {

/// The old types; and any column that the old model did not use stays unused.
std::map<std::string, ColumnType> types_for(const Table& table, const FitOptions& options,
                                            const Schema& old) {
  std::map<std::string, ColumnType> types;
  for (const Column& column : table.columns()) types[column.name] = ColumnType::kIgnored;
  for (const ColumnSchema& column : old.columns) {
    if (column.used()) types[table.column(column.name).name] = column.type;
  }
  for (const auto& role : {std::optional(options.target), options.group, options.weight}) {
    if (role) types.erase(table.column(*role).name);
  }
  for (const auto& [name, type] : options.types) types[table.column(name).name] = type;
  return types;
}

}  // namespace

std::vector<TrialReport> members_of(const FitReport& report) {
  std::vector<TrialReport> members;
  std::ranges::copy_if(report.trials, std::back_inserter(members),
                       [](const TrialReport& trial) { return trial.weight > 0; });
  if (members.empty()) reject("the model of --from lists no members");
  return members;
}

FitOptions follow_recipe(const Table& table, FitOptions options) {
  if (!options.from) return options;
  if (options.model != "auto" || !options.params.empty() || !options.portfolio.empty() ||
      options.k || options.rule != Rule::kEnsemble) {
    reject(
        "--from names the models, so it cannot be used with --model, --param, --portfolio, --k or "
        "--rule");
  }
  const Schema& old = options.from->schema();
  const FitReport& report = options.from->report();
  const Protocol& protocol = report.protocol;
  if (options.target.empty()) options.target = old.target.name;
  if (!options.task) options.task = old.target.task;
  const bool classifies = options.task != Task::kRegression;
  if (classifies != (old.target.task != Task::kRegression) ||
      (!classifies && (options.classify || options.label_type))) {
    reject("the model of --from is for a {} task, and this fit is not", name_of(old.target.task));
  }
  if (!options.metric) options.metric = report.metric;
  if (!options.positive && options.task == Task::kBinary && old.target.task == Task::kBinary &&
      old.target.positive_class == 0) {
    options.positive = old.target.classes.front();
  }
  if (!options.weight) options.weight = protocol.weight;
  options.refit |= protocol.refit;
  if (options.validation == nullptr) {
    if (!options.folds && protocol.folds > 0) options.folds = protocol.folds;
    if (!options.group) options.group = protocol.group;
    if (!options.order_by) options.order_by = protocol.order_by;
  }
  options.types = types_for(table, options, old);
  return options;
}

}  // namespace priorfit
