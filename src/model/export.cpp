#include "priorfit/export.h"

#include <system_error>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "model/description.h"
#include "model/lightgbm_text.h"
#include "model/members.h"
#include "model/model_parts.h"

namespace priorfit {
namespace {

namespace fs = std::filesystem;

Json describe_features(const Schema& schema) {
  Json described = Json::array();
  for (const Feature& feature : schema.features()) {
    const ColumnSchema& column = schema.columns[feature.column];
    Json& entry = described.emplace_back(
        Json{{"name", feature.name}, {"column", column.name}, {"type", name_of(column.type)}});
    if (feature.levels > 0) entry["levels"] = column.levels;
  }
  return described;
}

/// Writes the model's forests, and lists them.
Json write_members(const Model& model, const fs::path& folder) {
  const Graph& graph = model.parts().graph;
  Json members = Json::array();
  for (const auto [step, weight] : blended_steps(graph)) {
    const Stage& stage = *graph.steps()[step].stage;
    const auto* forest = std::get_if<Forest>(&stage.operation);
    if (forest == nullptr || !forest->leaves().empty() || !stage.inputs.front()->inputs.empty()) {
      reject(
          "export takes trees with plain leaves on the table's own columns, and this model has "
          "more; fit with --model gbdt");
    }
    const auto& binning = std::get<Binning>(stage.inputs.front()->operation);
    const std::string file = fmt::format("member-{}.txt", members.size() + 1);
    write_file(folder / file, lightgbm_text(*forest, binning, model.schema().features()));
    members.push_back({{"file", file},
                       {"weight", weight},
                       {"transform", forest->readout().link == Link::kExpm1 ? "expm1" : "none"}});
  }
  return members;
}

Json describe_calibration(const Model& model) {
  const auto* calibration =
      std::get_if<Calibration>(&model.parts().graph.steps().back().stage->operation);
  if (calibration == nullptr) return nullptr;
  return {{"scale", calibration->readout.scale}, {"base", calibration->readout.base}};
}

void write_folder(const Model& model, const fs::path& folder) {
  const Schema& schema = model.schema();

  const Json manifest{{"task", name_of(schema.target.task)},
                      {"target", schema.target.name},
                      {"classes", schema.target.classes},
                      {"features", describe_features(schema)},
                      {"members", write_members(model, folder)},
                      {"calibration", describe_calibration(model)},
                      {"class_factors", schema.target.class_factors}};
  write_file(folder / "manifest.json",
             manifest.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace

void export_lightgbm(const Model& model, const fs::path& folder) {
  if (model.schema().text_columns() > 0) {
    reject("export cannot take a model that reads text; give its text columns --type COL=ignored");
  }
  const fs::path target = folder.has_filename() ? folder : folder.parent_path();
  if (fs::exists(target) && !(fs::is_directory(target) && fs::is_empty(target))) {
    reject("cannot export to {}: it exists and is not an empty folder", target.string());
  }
  const fs::path draft = draft_path(target);
  std::error_code error;
  fs::create_directory(draft, error);
  if (error) reject("cannot write {}: {}", target.string(), error.message());
  try {
    write_folder(model, draft);
    fs::rename(draft, target);
  } catch (...) {
    fs::remove_all(draft, error);
    throw;
  }
}

}  // namespace priorfit
