#include "model/description.h"

#include <cmath>

#include "model/model_parts.h"
#include "table/cells.h"
#include "table/choices.h"

namespace priorfit {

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
  Json columns = Json::array();
  for (const ColumnSchema& column : model.schema().columns) {
    columns.push_back({{"name", column.name},
                       {"type", name_of(column.type)},
                       {"used", column.used()},
                       {"reason", column.reason}});
  }
  Json trials = Json::array();
  for (const TrialReport& trial : report.trials) trials.push_back(describe(trial));
  return {{"task", name_of(target.task)},
          {"metric", report.metric},
          {"validation_loss", report.validation_loss},
          {"validation", report.validation},
          {"target", target.name},
          {"task_reason", target.reason},
          {"classes", target.classes},
          {"label_type", word_for(target.label_type)},
          {"positive",
           target.task == Task::kBinary ? Json(target.classes[target.positive_class]) : Json()},
          {"class_factors", target.class_factors},
          {"calibrated", std::holds_alternative<Calibration>(
                             model.parts().graph.steps().back().stage->operation)},
          {"choice", report.choice.empty() ? Json() : Json(report.choice)},
          {"rows", report.rows},
          {"seed", report.seed},
          {"interrupted", report.interrupted},
          {"columns", columns},
          {"trials", trials}};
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
