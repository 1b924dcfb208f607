#pragma once

#include <vector>

#include "priorfit/model.h"
#include "search/schedule.h"
#include "search/setup.h"

namespace priorfit {

/// Blends the trials that have snapshots. A classifier is then calibrated, and its threshold tuned,
/// where held-out rows show a gain. Throws if no trial gave a model.
Model finish(Setup& setup, std::vector<TrialResult> results, std::string choice = {});

}  // namespace priorfit
