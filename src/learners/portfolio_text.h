#pragma once

#include <string>
#include <string_view>

#include "model/description.h"
#include "priorfit/config.h"

namespace priorfit {

/// Reads what `read_portfolio` does, from text. `source` names it in an InputError.
Portfolio parse_portfolio(std::string_view text, const std::string& source);

/// Throws Json's exceptions.
Params read_params(const Json& object);

/// A checked config as an entry of a portfolio or bank: in PriorTune's layout if that can hold it.
Json record_of(const Config& config);

}  // namespace priorfit
