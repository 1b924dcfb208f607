#pragma once

#include "search/setup.h"

namespace priorfit {

/// `fit` for a table of text: a few sound configs, then BOHB in the tier that the experts choose,
/// and the blend of it all.
Model fit_text(Setup& setup);

/// Those few. They are unlike each other, so that they blend well whatever the experts say.
Portfolio opening_text_configs();

}  // namespace priorfit
