#include "model/retention.h"

#include "model/model_parts.h"

namespace priorfit {
namespace {

void count_stages(const Graph& graph, Retention& kept) {
  for (const Graph::Step& step : graph.steps()) {
    const auto& operation = step.stage->operation;
    if (const auto* vocabulary = std::get_if<Vocabulary>(&operation)) {
      kept.hashed_terms += vocabulary->idf.size();
    } else if (const auto* machine = std::get_if<KernelMachine>(&operation)) {
      kept.support_rows += machine->support.count;
    } else if (const auto* generation = std::get_if<Generation>(&operation)) {
      for (const Recipe& recipe : generation->columns) {
        kept.hashed_combinations += recipe.keys.size();
      }
    }
  }
}

}  // namespace

Retention retention_of(const Model& model) {
  Retention kept;
  for (const ColumnSchema& column : model.schema().columns) {
    kept.category_names += column.levels.size();
    kept.column_quantiles += column.quantiles.size();
  }
  count_stages(model.parts().graph, kept);
  for (const Graph& graph : model.parts().summaries) count_stages(graph, kept);
  return kept;
}

}  // namespace priorfit
