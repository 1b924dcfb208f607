#pragma once

#include <optional>
#include <string>

#include "priorfit/evaluate.h"
#include "priorfit/explain.h"
#include "priorfit/tune.h"

// Results as one line of JSON; docs/cli.md lists the keys.
namespace priorfit::cli {

std::string model_json(const Model& model);

std::string plan_json(const FitPlan& plan, const Table& table);
std::string explanation_json(const Model& model, std::span<const ColumnExplanation> columns);

std::string fit_json(const Tuned& fitted, const std::string& path, double seconds,
                     const std::optional<Evaluation>& test);

std::string evaluation_json(const Evaluation& evaluation);

}  // namespace priorfit::cli
