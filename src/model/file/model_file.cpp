#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "model/file/codecs.h"
#include "model/file/container.h"
#include "model/model_parts.h"
#include "priorfit/model.h"

namespace priorfit {

std::string Model::to_bytes() const {
  Builder builder;
  ContainerWriter file;
  const auto columns = write_columns(builder, parts_->schema.columns);
  const auto target = write_target(builder, parts_->schema.target);
  const auto stages = write_stages(builder, file, parts_->graph);
  const auto report = write_report(builder, parts_->report);
  const auto summaries = write_list(builder, parts_->summaries, [&](const Graph& graph) {
    return fb::CreateSummary(builder, write_stages(builder, file, graph));
  });
  Offset<fb::Spread> spread;
  if (const std::optional<Spread>& held = parts_->spread) {
    const auto errors = builder.CreateVector(held->errors);
    spread = fb::CreateSpread(builder, write_stages(builder, file, held->graph), held->least_root,
                              errors);
  }
  builder.Finish(fb::CreateManifest(builder, columns, target, stages, report, summaries, spread));
  return file.finish({builder.GetBufferPointer(), builder.GetSize()});
}

size_t stored_size(const Graph& graph) {
  Builder builder;
  ContainerWriter file;
  builder.Finish(write_stages(builder, file, graph));
  return file.finish({builder.GetBufferPointer(), builder.GetSize()}).size();
}

void Model::save(const std::filesystem::path& path) const { write_file(path, to_bytes()); }

Model load_bytes(std::string_view bytes) {
  const ContainerReader file(bytes);
  Schema schema = read_schema(file.manifest());
  const StagePtr output = read_stages(file, schema);
  const std::vector<StagePtr> summaries = read_summaries(file, schema);
  FitReport report = read_report(*file.manifest().report(), schema.target);
  std::optional<Spread> spread = read_spread(file, schema);
  return make_model(std::move(schema), output, std::move(report), summaries, std::move(spread));
}

Model load(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  try {
    return load_bytes(bytes);
  } catch (const InputError& error) {
    reject("{}: {}", path.string(), error.what());
  }
}

}  // namespace priorfit
