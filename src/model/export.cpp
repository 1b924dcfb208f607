#include "priorfit/export.h"

#include <system_error>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "model/description.h"
#include "model/lightgbm_text.h"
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

/// Writes the forests behind `stage`, which has `weight` in the whole model, and lists them.
void write_members(const Stage& stage, double weight, const Schema& schema, const fs::path& folder,
                   Json& members) {
  if (const auto* blend = std::get_if<Blend>(&stage.operation)) {
    for (size_t i = 0; i < stage.inputs.size(); ++i) {
      write_members(*stage.inputs[i], weight * blend->weights[i], schema, folder, members);
    }
    return;
  }
  const auto& forest = std::get<Forest>(stage.operation);
  const auto& binning = std::get<Binning>(stage.inputs.front()->operation);
  const std::string file = fmt::format("member-{}.txt", members.size() + 1);
  write_file(folder / file, lightgbm_text(forest, binning, schema.features()));
  members.push_back({{"file", file},
                     {"weight", weight},
                     {"transform", forest.readout().link == Link::kExpm1 ? "expm1" : "none"}});
}

void write_folder(const Model& model, const fs::path& folder) {
  const Schema& schema = model.schema();
  Json members = Json::array();
  write_members(*model.parts().graph.steps().back().stage, 1, schema, folder, members);
  const Json manifest{{"task", name_of(schema.target.task)},
                      {"target", schema.target.name},
                      {"classes", schema.target.classes},
                      {"features", describe_features(schema)},
                      {"members", members}};
  write_file(folder / "manifest.json",
             manifest.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace

void export_lightgbm(const Model& model, const fs::path& folder) {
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
