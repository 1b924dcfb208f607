#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "priorfit/explain.h"
#include "priorfit/model.h"
#include "priorfit/tune.h"

namespace priorfit {

using Json = nlohmann::ordered_json;

/// A model's target, columns and trials; docs/cli.md lists the keys.
Json describe(const Model& model);
Json describe(const FitPlan& plan, const Table& table);
Json describe(std::span<const ColumnExplanation> columns);
Json describe(const Params& params);
Json describe(const TrialReport& trial);
/// What a search adds to its model's description.
Json describe(const Tuned& tuned);

std::string to_line(const Json& json);

}  // namespace priorfit
