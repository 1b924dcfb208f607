#pragma once

#include <cstddef>
#include <optional>

#include "features/bin_finder.h"
#include "features/prep/tabprep.h"
#include "learners/space.h"
#include "learners/trees/booster.h"

namespace priorfit {

struct GbdtParams {
  BoosterParams booster;
  BinOptions bins;
  size_t num_iterations = 0;
  std::optional<size_t> early_stopping_round;  ///< Nothing: the published rule.
};

const Space& gbdt_space();
const Space& gbdt_prep_space();
PrepOptions read_prep_options(const Params& params);

/// `params` are checked.
GbdtParams read_gbdt_params(const Params& params);

}  // namespace priorfit
