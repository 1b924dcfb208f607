#pragma once

#include <vector>

#include "priorfit/model.h"
#include "search/schedule.h"
#include "search/setup.h"

namespace priorfit {

/// The model of the trials that have snapshots, with its report. Throws if there is none.
Model finish(Setup& setup, std::vector<TrialResult> results, std::string choice = {});

}  // namespace priorfit
