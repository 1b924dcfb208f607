#pragma once

#include <span>
#include <string>

#include "model/binning.h"
#include "model/forest.h"
#include "priorfit/schema.h"

namespace priorfit {

/// A forest in LightGBM's text model format, over the features that `binning` reads. With the
/// expm1 link, LightGBM predicts the raw score.
std::string lightgbm_text(const Forest& forest, const Binning& binning,
                          std::span<const Feature> features);

}  // namespace priorfit
