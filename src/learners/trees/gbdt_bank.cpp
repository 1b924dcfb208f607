#include "learners/trees/gbdt_bank.h"

#include <algorithm>

#include <cmath>
#include <utility>

#include "base/random.h"
#include "learners/trees/gbdt_space.h"
#include "learners/trees/work.h"

namespace priorfit {
namespace {

/// Rounds times the learning rate that a typical table takes, patience included.
constexpr double kTypicalPath = 25;

constexpr double kFastestRate = 0.3;

/// A loss pooled over folds is smooth, so it needs far less patience than the published rule has.
void set_learning_rate(Params& params, double rate) {
  params["learning_rate"] = rate;
  params["early_stopping_round"] = std::clamp(std::round(2 / rate), 20.0, 300.0);
}

double estimate_work(const Params& params, const Dataset& data, size_t columns) {
  const GbdtParams read = read_gbdt_params(params);
  const TreeParams& tree = read.booster.tree;
  const size_t rows = data.training_rows;
  const size_t leaves =
      std::clamp<size_t>(rows / (2 * tree.min_data_in_leaf + 2), 2, tree.num_leaves);
  const auto depth = static_cast<size_t>(std::ceil(1.3 * std::log2(leaves)));
  const auto sampled =
      static_cast<size_t>(std::ceil(tree.feature_fraction * static_cast<double>(columns)));
  BoostingWork work{.row_scores = rows,
                    .replayed = rows * leaves,
                    .partitioned = rows * depth,
                    .leaves = 2 * leaves};
  if (tree.extra_trees) {
    work.lane_tests = rows * depth * round_up(columns, kVectorLanes);
  } else {
    work.tallied = rows * sampled * (4 + depth) / 4;
    work.slots = 3 * leaves * sampled * std::min<size_t>(rows / 6, 100);
  }
  if (read.booster.linear_tree) work.line_cells = rows * depth;
  const double rounds =
      std::min(kTypicalPath / read.booster.learning_rate, static_cast<double>(read.num_iterations));
  const size_t trees = data.schema.target.scores();
  return work.total() * rounds * static_cast<double>(trees);
}

}  // namespace

Params draw_gbdt(size_t id) {
  // The published rates, 0.005 to 0.1, take over twice the rounds on average.
  constexpr Parameter kRate{.law = Parameter::Law::kLogUniform,
                            .searched = {.low = 0.015, .high = 0.12}};
  Random random(derive_seed(0, id));
  Params params = gbdt_space().sample(random);
  set_learning_rate(params, std::get<double>(kRate.at(random.uniform())));
  params["standardize_target"] = true;
  return params;
}

double estimate_gbdt_work(const Params& params, const Dataset& data) {
  return estimate_work(params, data, data.features.columns());
}

Params hasten_gbdt(Params params, double speedup) {
  const double rate = gbdt_space().value(params, "learning_rate") * speedup;
  set_learning_rate(params, std::min(kFastestRate, std::ceil(rate * 1000) / 1000));
  return params;
}

Params shorten_gbdt(Params params, double share) {
  const double rate = gbdt_space().value(params, "learning_rate");
  const double rounds = std::min(gbdt_space().value(params, "num_iterations"), kTypicalPath / rate);
  if (rate < kFastestRate) params = hasten_gbdt(std::move(params), 1 / share);
  params["num_iterations"] = std::ceil(share * rounds);
  return params;
}

Params follow_gbdt(Params params, const TrialReport* opening) {
  constexpr double kOpeningLeaves = 24;
  constexpr double kOpeningRate = 0.1;
  if (opening == nullptr) {
    params["num_leaves"] = kOpeningLeaves;
    set_learning_rate(params, kOpeningRate);
  } else if (opening->config.family.starts_with("gbdt")) {
    const double path = opening->rounds *
                        gbdt_space().value(opening->config.params, "learning_rate") *
                        (opening->finished ? 1 : 2);
    // Enough to make as many splits within twice the typical path.
    const double leaves = std::min(128.0, std::floor(kOpeningLeaves * path / (2 * kTypicalPath)));
    params["num_leaves"] = std::max(leaves, gbdt_space().value(params, "num_leaves"));
  }
  return params;
}

Params draw_gbdt_prep(size_t id) {
  Random random(derive_seed(3, id));
  Params params = draw_gbdt(id);
  set_learning_rate(params, random.pick({0.04, 0.06, 0.09}));
  const double size = random.pick({0.25, 0.5, 1.0, 2.0});
  params.insert({{"oafe_max_feats", 120 * size},
                 {"cat_combine_max_feats", std::ceil(30 * size)},
                 {"groupby_max_feats", 20 * size},
                 {"rsfc_n_subsets", 20 * size},
                 {"max_columns", 400 * size},
                 {"max_bin", 127.0}});
  params["feature_fraction"] = random.pick({0.15, 0.25});
  return params;
}

double estimate_gbdt_prep_work(const Params& params, const Dataset& data) {
  const PrepOptions prep = read_prep_options(params);
  const size_t columns = count_generated(data.schema, prep);
  return estimate_work(params, data, std::min(columns, prep.max_columns)) +
         kGenerationWork * static_cast<double>(columns * data.training_rows);
}

Params hasten_gbdt_prep(Params params, double speedup) {
  const double fewer = std::min(std::sqrt(speedup), 4.0);
  for (const char* budget :
       {"oafe_max_feats", "cat_combine_max_feats", "groupby_max_feats", "rsfc_n_subsets"}) {
    params[budget] = std::ceil(gbdt_prep_space().value(params, budget) / fewer);
  }
  return hasten_gbdt(std::move(params), speedup / std::sqrt(fewer));
}

}  // namespace priorfit
