#include "learners/neural/portfolios.h"
namespace priorfit::nn {
Params tabm_portfolio(size_t) { return {}; }
Params mlp_portfolio(size_t) { return {}; }
Params tabpack_portfolio(size_t) { return {}; }
Params hasten_network(Params params, double) { return params; }
}  // namespace priorfit::nn
