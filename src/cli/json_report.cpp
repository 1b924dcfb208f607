#include "cli/json_report.h"

#include "model/description.h"

namespace priorfit::cli {
namespace {

Json describe(const Evaluation& evaluation) {
  Json scores = Json::object();
  for (const Score& score : evaluation.scores) scores[score.metric] = score.value;
  const Score& own = evaluation.scores.front();
  return {
      {"metric", own.metric}, {"loss", own.loss}, {"rows", evaluation.rows}, {"scores", scores}};
}

}  // namespace

std::string model_json(const Model& model) { return to_line(priorfit::describe(model)); }

std::string plan_json(const FitPlan& plan, const Table& table) {
  return to_line(priorfit::describe(plan, table));
}

std::string explanation_json(const Model& model, std::span<const ColumnExplanation> columns) {
  return to_line(
      {{"classes", model.schema().target.classes}, {"columns", priorfit::describe(columns)}});
}

std::string fit_json(const Tuned& fitted, const std::string& path, double seconds,
                     const std::optional<Evaluation>& test) {
  Json json{{"model", path}, {"seconds", seconds}};
  if (test) {
    json["test_loss"] = test->scores.front().loss;
    json["test"] = describe(*test);
  }
  json.update(priorfit::describe(fitted.model));
  if (!fitted.trials.empty()) json.update(priorfit::describe(fitted));
  return to_line(json);
}

std::string evaluation_json(const Evaluation& evaluation) { return to_line(describe(evaluation)); }

}  // namespace priorfit::cli
