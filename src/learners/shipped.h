#pragma once

#include <string_view>

#include "priorfit/config.h"

namespace priorfit {

/// The order that meta-tuning chose for a family: portfolios/FAMILY/default.json, compiled in.
/// Empty if the family has none.
const Portfolio& shipped_portfolio(std::string_view family);

}  // namespace priorfit
