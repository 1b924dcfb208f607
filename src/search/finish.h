#pragma once

#include <span>
#include <string>

#include "priorfit/model.h"
#include "search/schedule.h"
#include "search/setup.h"

namespace priorfit {

/// The model of the trials that have snapshots, with its report; it sets their weights. Throws
/// if there is none, or none within the limits.
Model finish(Setup& setup, std::span<TrialResult> results, const std::string& choice = {});

}  // namespace priorfit
