#pragma once

#include <string_view>

#include "priorfit/config.h"

namespace priorfit {

/// The text of a file in portfolios/ that is compiled in; empty if there is none.
std::string_view shipped_file(std::string_view name);

/// The order that meta-tuning chose for a family: portfolios/FAMILY/default.json, compiled in.
/// Empty if the family has none.
const Portfolio& shipped_portfolio(std::string_view family);

}  // namespace priorfit
