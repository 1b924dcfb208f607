#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "priorfit/model.h"

namespace priorfit {

using Json = nlohmann::ordered_json;

/// A model's target, columns and trials; docs/cli.md lists the keys.
Json describe(const Model& model);

std::string to_line(const Json& json);

}  // namespace priorfit
