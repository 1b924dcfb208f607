#pragma once

#include <vector>

#include "priorfit/fit.h"

// A model's recipe, for `FitOptions::from`.
namespace priorfit {

/// The trials of its blend, in the report's order.
std::vector<TrialReport> members_of(const FitReport& report);

/// The options, with what they leave open taken from `options.from`, if there is one. Throws
/// InputError if they name other models too, or `table` lacks one of the recipe's columns.
FitOptions follow_recipe(const Table& table, FitOptions options);

}  // namespace priorfit
