#pragma once

#include <cstddef>

#include "priorfit/config.h"

// The built-in configs: networks small enough for a budget of seconds.
namespace priorfit::nn {

Params draw_tabm(size_t id);
Params draw_mlp(size_t id);
Params draw_tabpack(size_t id);

/// One of these, for `speedup` times less work.
Params hasten_network(Params params, double speedup);

/// Any config, in fewer epochs.
Params shorten_network(Params params, double share);

}  // namespace priorfit::nn
