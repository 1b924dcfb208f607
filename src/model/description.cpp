#include "model/description.h"

#include <algorithm>
#include <cmath>

#include "model/model_parts.h"
#include "model/retention.h"
#include "table/cells.h"
#include "table/choices.h"
#include "table/column_profile.h"

namespace priorfit {
namespace {

Json describe(const ColumnSchema& column) {
  Json described{{"name", column.name},
                 {"type", name_of(column.type)},
                 {"used", column.used()},
                 {"reason", column.reason}};
  if (!column.quantiles.empty()) {
    const auto missing =
        std::ranges::count_if(column.quantiles, [](double x) { return std::isnan(x); });
    described["missing"] =
        static_cast<double>(missing) / static_cast<double>(column.quantiles.size());
  }
  if (column.range) {
    described["range"] = Json::array(
        {spell_feature(column, column.range->first), spell_feature(column, column.range->second)});
  }
  return described;
}

Json describe(const Schema& schema) {
  const TargetSchema& target = schema.target;
  Json columns = Json::array();
  for (const ColumnSchema& column : schema.columns) columns.push_back(describe(column));
  return {{"task", name_of(target.task)},
          {"target", target.name},
          {"task_reason", target.reason},
          {"classes", target.classes},
          {"label_type", word_for(target.label_type)},
          {"positive",
           target.task == Task::kBinary ? Json(target.classes[target.positive_class]) : Json()},
          {"columns", columns}};
}

Json describe(const Assessment& assessment) {
  Json bins = Json::array();
  for (const auto& [share, predicted, actual, low, high] : assessment.bins) {
    bins.push_back({{"share", share},
                    {"predicted", predicted},
                    {"actual", actual},
                    {"low", low},
                    {"high", high}});
  }
  Json confusions = Json::array();
  for (const auto& [actual, predicted, share] : assessment.confusions) {
    confusions.push_back({{"actual", actual}, {"predicted", predicted}, {"share", share}});
  }
  return {{"validation_interval", {assessment.low, assessment.high}},
          {"baseline_loss", assessment.baseline_loss},
          {"blend_loss", assessment.blend_loss},
          {"validation_bins", bins},
          {"confusions", confusions}};
}

Json describe(const Retention& kept) {
  return {{"category_names", kept.category_names},
          {"column_quantiles", kept.column_quantiles},
          {"hashed_terms", kept.hashed_terms},
          {"hashed_combinations", kept.hashed_combinations},
          {"support_rows", kept.support_rows}};
}

}  // namespace

Json describe(const Params& params) {
  Json described = Json::object();
  for (const auto& [name, value] : params) {
    described[name] = std::visit([](const auto& held) { return Json(held); }, value);
    // Other programs refuse 31.0 where they want an integer.
    const double* number = std::get_if<double>(&value);
    if (number != nullptr && std::abs(*number) < kExactIntegers && *number == std::floor(*number)) {
      described[name] = static_cast<int64_t>(*number);
    }
  }
  return described;
}

Json describe(const TrialReport& trial) {
  return {{"family", trial.config.family},
          {"params", describe(trial.config.params)},
          {"validation_loss", trial.validation_loss},
          {"weight", trial.weight},
          {"rounds", trial.rounds},
          {"work", trial.work},
          {"finished", trial.finished},
          {"error", trial.error.empty() ? Json() : Json(trial.error)}};
}

Json describe(const Model& model) {
  const TargetSchema& target = model.schema().target;
  const FitReport& report = model.report();
  Json trials = Json::array();
  for (const TrialReport& trial : report.trials) trials.push_back(describe(trial));
  Json described = describe(model.schema());
  described.update({{"metric", report.metric},
                    {"validation_loss", report.validation_loss},
                    {"validation", report.validation},
                    {"leaks", report.leaks},
                    {"class_factors", target.class_factors},
                    {"calibrated", std::holds_alternative<Calibration>(
                                       model.parts().graph.steps().back().stage->operation)},
                    {"choice", report.choice.empty() ? Json() : Json(report.choice)},
                    {"rows", report.rows},
                    {"seed", report.seed},
                    {"interrupted", report.interrupted},
                    {"retains", describe(retention_of(model))},
                    {"trials", trials}});
  if (report.assessment) described.update(describe(*report.assessment));
  return described;
}

Json describe(const FitPlan& plan, const Table& table) {
  Json configs = Json::array();
  for (const Config& config : plan.configs) {
    configs.push_back({{"family", config.family}, {"params", describe(config.params)}});
  }
  Json described = describe(plan.schema);
  described.update({{"format", table.format()},
                    {"table_rows", table.rows()},
                    {"rows", plan.rows},
                    {"metric", plan.metric},
                    {"validation", plan.validation},
                    {"budget", plan.budget},
                    {"leaks", plan.leaks},
                    {"configs", configs}});
  return described;
}

Json describe(std::span<const ColumnExplanation> columns) {
  Json described = Json::array();
  for (const ColumnExplanation& column : columns) {
    Json effect = Json::array();
    for (const auto& [value, prediction] : column.effect) {
      effect.push_back({{"value", value}, {"prediction", prediction}});
    }
    described.push_back({{"name", column.name},
                         {"type", name_of(column.type)},
                         {"importance", column.importance},
                         {"effect", effect}});
  }
  return described;
}

Json describe(const Tuned& tuned) {
  Json trials = Json::array();
  for (const TuneRecord& record : tuned.trials) {
    trials.emplace_back(describe(record.report))
        .update({{"proposed", describe(record.params)},
                 {"fidelity", record.fidelity},
                 {"resumed", record.resumed}});
  }
  return {{"trials", trials}, {"best_params", describe(tuned.best_params)}};
}

std::string to_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace priorfit
