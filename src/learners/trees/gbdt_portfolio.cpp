#include "learners/trees/gbdt_portfolio.h"

#include <algorithm>
#include <array>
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

struct Default {
  double learning_rate;
  double num_leaves;
  double min_data_in_leaf;
  double feature_fraction;
  bool extra_trees;
  double max_cat_to_onehot;
};

// Unlike each other on purpose, so that the first few already make a good blend.
// NOLINTBEGIN(modernize-use-designated-initializers): a table reads better by position
constexpr auto kDefaults = std::to_array<Default>({
    {0.05, 24, 8, 0.5, false, 16},
    {0.05, 48, 2, 0.8, true, 16},
    {0.08, 5, 4, 0.5, false, 100},
    {0.04, 128, 4, 0.4, false, 8},
    {0.06, 8, 2, 0.7, true, 8},
});
// NOLINTEND(modernize-use-designated-initializers)

Params from_default(const Default& config) {
  return {{"learning_rate", config.learning_rate},
          {"num_leaves", config.num_leaves},
          {"min_data_in_leaf", config.min_data_in_leaf},
          {"feature_fraction", config.feature_fraction},
          {"extra_trees", config.extra_trees},
          {"max_cat_to_onehot", config.max_cat_to_onehot},
          {"bagging_fraction", 0.85},
          {"bagging_freq", 1.0},
          {"lambda_l2", 1.0},
          {"min_data_per_group", 20.0}};
}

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
  const size_t trees =
      data.schema.target.task == Task::kMulticlass ? data.schema.target.outputs() : 1;
  return work.total() * rounds * static_cast<double>(trees);
}

}  // namespace

Params gbdt_portfolio(size_t position) {
  Random random(derive_seed(0, position));
  Params params =
      position < kDefaults.size() ? from_default(kDefaults[position]) : gbdt_space().sample(random);
  set_learning_rate(params, gbdt_space().value(params, "learning_rate"));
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

Params gbdt_prep_portfolio(size_t position) {
  Random random(derive_seed(3, position));
  Params params = gbdt_portfolio(position);
  set_learning_rate(params, std::max(0.04, gbdt_space().value(params, "learning_rate")));
  const double size = position == 0 ? 1 : random.pick({0.5, 1.0, 2.0});
  params.insert({{"oafe_max_feats", 120 * size},
                 {"cat_combine_max_feats", 30 * size},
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
