#pragma once

#include <cstddef>

#include "priorfit/config.h"
#include "table/dataset.h"

// The booster's built-in configs and what they cost; `Family` documents each function.
namespace priorfit {

/// A few sound defaults, then a seeded sample of the published search space.
Params gbdt_portfolio(size_t position);

double estimate_gbdt_work(const Params& params, const Dataset& data);

/// Takes fewer, larger steps.
Params hasten_gbdt(Params params, double speedup);

/// Fewer and longer steps.
Params shorten_gbdt(Params params, double share);

// The same for the booster on generated columns, of which built-in configs have a few hundred.
Params gbdt_prep_portfolio(size_t position);
double estimate_gbdt_prep_work(const Params& params, const Dataset& data);
Params hasten_gbdt_prep(Params params, double speedup);

}  // namespace priorfit
