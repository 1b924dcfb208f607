#include "cli/json_report.h"

#include <nlohmann/json.hpp>

namespace priorfit::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string line_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json describe(const TrialReport& trial) {
  Json params = Json::object();
  for (const auto& [name, value] : trial.config.params) {
    params[name] = std::visit([](const auto& held) { return Json(held); }, value);
  }
  return {{"family", trial.config.family},
          {"params", params},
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
          {"positive",
           target.task == Task::kBinary ? Json(target.classes[target.positive_class]) : Json()},
          {"rows", report.rows},
          {"seed", report.seed},
          {"interrupted", report.interrupted},
          {"columns", columns},
          {"trials", trials}};
}

Json describe(const Evaluation& evaluation) {
  Json scores = Json::object();
  for (const Score& score : evaluation.scores) scores[score.metric] = score.value;
  const Score& own = evaluation.scores.front();
  return {
      {"metric", own.metric}, {"loss", own.loss}, {"rows", evaluation.rows}, {"scores", scores}};
}

}  // namespace

std::string model_json(const Model& model) { return line_of(describe(model)); }

std::string fit_json(const Model& model, const std::string& path, double seconds,
                     const std::optional<Evaluation>& test) {
  Json json{{"model", path}, {"seconds", seconds}};
  if (test) {
    json["test_loss"] = test->scores.front().loss;
    json["test"] = describe(*test);
  }
  json.update(describe(model));
  return line_of(json);
}

std::string evaluation_json(const Evaluation& evaluation) { return line_of(describe(evaluation)); }

}  // namespace priorfit::cli
