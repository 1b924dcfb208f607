#pragma once

#include <optional>

#include "model/spread.h"
#include "search/setup.h"

namespace priorfit {

/// Learns the size of a regression's errors from `predictions` for the validation rows. Nothing if
/// those are too few.
std::optional<Spread> fit_spread(Setup& setup, const Matrix& predictions);

}  // namespace priorfit
