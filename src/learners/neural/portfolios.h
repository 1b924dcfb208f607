#pragma once

#include <cstddef>

#include "priorfit/config.h"

// The built-in configs: networks small enough for a budget of seconds.
namespace priorfit::nn {

Params tabm_portfolio(size_t position);
Params mlp_portfolio(size_t position);
Params tabpack_portfolio(size_t position);

/// One of these, for `speedup` times less work.
Params hasten_network(Params params, double speedup);

/// Any config, in fewer epochs.
Params shorten_network(Params params, double share);

}  // namespace priorfit::nn
