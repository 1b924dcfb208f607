#pragma once

#include <cstddef>

#include "priorfit/config.h"
#include "priorfit/model.h"
#include "table/dataset.h"

// The booster's built-in configs and what they cost; `Family` documents each function.
namespace priorfit {

/// From the published search space, but with higher learning rates.
Params draw_gbdt(size_t id);

double estimate_gbdt_work(const Params& params, const Dataset& data);

/// Takes fewer, larger steps.
Params hasten_gbdt(Params params, double speedup);

/// Fewer and longer steps.
Params shorten_gbdt(Params params, double share);

// The same for the booster on generated columns, of which built-in configs have a few hundred.
Params draw_gbdt_prep(size_t id);
double estimate_gbdt_prep_work(const Params& params, const Dataset& data);
Params hasten_gbdt_prep(Params params, double speedup);

/// Opens with a quick booster of middling trees. If that needed many splits, small trees would
/// crawl, so later ones get more leaves.
Params follow_gbdt(Params params, const TrialReport* opening);

}  // namespace priorfit
