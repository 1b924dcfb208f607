#pragma once

#include "search/setup.h"

namespace priorfit {

/// `fit` for a table of text: a few sound configs, then BOHB in the tier that the experts choose,
/// and the blend of it all.
Model fit_text(Setup& setup);

}  // namespace priorfit
