#pragma once

#include <span>
#include <string_view>

#include "learners/learner.h"

namespace priorfit {

std::span<const Family> all_families();

/// Throws InputError if there is none of this name.
const Family& find_family(std::string_view name);

/// A guess at the work of a trial, on all folds.
double estimate_work(const Problem& problem, const Config& config);

}  // namespace priorfit
