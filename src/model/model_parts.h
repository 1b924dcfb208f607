#pragma once

#include <optional>
#include <utility>

#include "model/graph.h"
#include "model/spread.h"
#include "priorfit/model.h"
#include "priorfit/schema.h"
#include "table/encoder.h"

namespace priorfit {

struct Model::Parts {
  Schema schema;
  Encoder encoder;
  std::vector<Graph> summaries;  ///< For each text column that has any: they make its features.
  Graph graph;
  FitReport report;
  std::optional<Spread> spread;
};

/// The model that predicts what `output` gives on the features of `schema`.
Model make_model(Schema schema, const StagePtr& output, FitReport report,
                 std::span<const StagePtr> summaries = {}, std::optional<Spread> spread = {});

/// The bytes that these stages add to a model file.
size_t stored_size(const Graph& graph);

}  // namespace priorfit
