#pragma once

#include "workload.h"

// Each takes a request from the Python driver, and returns its answer.
namespace priorfit::bench {

/// {"count"} configs drawn from the published search space.
Json sample_configs(const Json& request);

/// Fits each of {"configs"} to {"table"} with {"contender"} on {"threads"}; with {"holdout"}, stops
/// early on a fifth of the rows. Gives each fit's seconds, leaves and test loss.
Json time_boosting(const Json& request);

/// Writes the encoded {"table"} to {"path"} for peers in Python: row-major features, then targets.
Json dump_table(const Json& request);

/// Fits each of {"configs"} to {"table"}, and times both libraries' predictions with those trees.
Json time_prediction(const Json& request);

/// Times the saved {"model"} on {"table"} through C++ and C: its first {"rows"} singly, and all at
/// once.
Json time_serving(const Json& request);

/// Times the training steps of the `tabm` {"params"} on {"table"}, on {"threads"} and in spells of
/// {"spell"} seconds, and then its prediction of one row. {"avx2"} limits Highway to that.
Json time_network(const Json& request);

/// FLOP/s of a plain large product on {"threads"}, at the precision that networks train in.
Json time_product(const Json& request);

/// Fits {"params"} of {"family"} to {"table"} on one thread with {"seed"}; with {"holdout"}, it
/// validates on a fifth of the rows. Gives its seconds, with and without shared features, and test
/// loss.
Json time_fit(const Json& request);

/// The encoded {"table"} and that holdout for peers in Python, after any {"scaling"}.
Json dump_inputs(const Json& request);

/// The first {"count"} built-in configs of {"family"}.
Json list_portfolio(const Json& request);

/// Each sampled hyperparameter of {"family"}: its kind, its range, and whether that is logarithmic.
Json list_ranges(const Json& request);

}  // namespace priorfit::bench
