#include "learners/trees/gbdt_space.h"
#include "table/limits.h"

#include <algorithm>
#include <array>

namespace priorfit {
namespace {

using enum Parameter::Kind;
using enum Parameter::Law;

constexpr double kLarge = 1e9;

// Defaults are LightGBM's, but for the number of rounds and early stopping. The sampled ranges are
// TabArena's, as used by PriorTune.
// clang-format off
// NOLINTBEGIN(modernize-use-designated-initializers): a table reads better by position
constexpr auto kParameters = std::to_array<Parameter>({
    {"learning_rate", kReal, 0.1, {1e-6, 1}, kLogUniform, {0.005, 0.1},
     "Factor on each tree's values."},
    {"num_iterations", kInteger, 10'000, {1, 1e6}, kDefault, {},
     "Most rounds."},
    {"early_stopping_round", kInteger, -1, {-1, 1e6}, kDefault, {},
     "Least patience; it grows to 20 + 0.3 × the best round. -1 is 300, and less on over 10,000 "
     "rows. 0 turns early stopping off."},
    {"num_leaves", kInteger, 31, {2, kMaxLeaves}, kLogUniform, {2, 200},
     "Most leaves in a tree."},
    {"max_depth", kInteger, -1, {-1, kMaxLeaves}, kDefault, {},
     "Most splits above a leaf; -1 or 0 for no limit."},
    {"min_data_in_leaf", kInteger, 20, {0, kLarge}, kLogUniform, {1, 64},
     "Fewest rows in a leaf, estimated from its share of the Hessian."},
    {"min_sum_hessian_in_leaf", kReal, 1e-3, {0, kLarge}, kDefault, {},
     "Least Hessian in a leaf."},
    {"min_gain_to_split", kReal, 0, {0, kLarge}, kDefault, {},
     "Least gain of a split."},
    {"lambda_l1", kReal, 0, {0, kLarge}, kUniform, {1e-4, 1},
     "L1 penalty on leaf values."},
    {"lambda_l2", kReal, 0, {0, kLarge}, kUniform, {1e-4, 2},
     "L2 penalty on leaf values."},
    {"feature_fraction", kReal, 1, {1e-6, 1}, kUniform, {0.4, 1},
     "Share of the columns that each tree may use."},
    {"bagging_fraction", kReal, 1, {1e-6, 1}, kUniform, {0.7, 1},
     "Share of the rows in each bag; needs `bagging_freq`."},
    {"bagging_freq", kInteger, 0, {0, 1e6}, kUniform, {1, 1},
     "Rounds between bags; 0 uses all rows."},
    {"extra_trees", kFlag, 0, {0, 1}, kUniform, {0, 1},
     "Try one random split of each column at each leaf."},
    {"max_cat_to_onehot", kInteger, 4, {1, kLarge}, kLogUniform, {8, 100},
     "A category with up to this many bins, one being for missing values, splits one level from "
     "the rest."},
    {"max_cat_threshold", kInteger, 32, {1, kLarge}, kDefault, {},
     "Most levels on the left of any other category's split."},
    {"min_data_per_group", kInteger, 100, {1, kLarge}, kLogUniform, {2, 100},
     "Fewest rows between the cuts that are tried in such a split."},
    {"cat_l2", kReal, 10, {0, kLarge}, kLogUniform, {0.005, 2},
     "Added to `lambda_l2` in such a split."},
    {"cat_smooth", kReal, 10, {0, kLarge}, kLogUniform, {0.001, 100},
     "Fewest rows of a level in such a split, and the smoothing of its mean gradient."},
    {"max_bin", kInteger, 255, {2, kMaxBins - 1}, kDefault, {},
     "Most bins of a column, beside the one for missing values."},
    {"min_data_in_bin", kInteger, 3, {1, kLarge}, kDefault, {},
     "Fewest rows in a bin."},
    {"standardize_target", kFlag, 0, {0, 1}, kDefault, {},
     "Not LightGBM's: `lambda_l1` and `min_gain_to_split` count in standard deviations of a "
     "regression's target."},
});

constexpr auto kLinearLeaves = std::to_array<Parameter>({
    {"linear_tree", kFlag, 0, {0, 1}, kDefault, {},
     "Fit each leaf a linear model of the numbers that are split on above it."},
    {"linear_lambda", kReal, 0, {0, kLarge}, kDefault, {},
     "L2 penalty on its slopes."},
});

// Names and defaults are PriorTune's.
constexpr auto kPrep = std::to_array<Parameter>({
    {"oafe_max_feats", kInteger, 2000, {0, 20'000}, kUniform, {1000, 2000},
     "Most arithmetic combinations of two or three numbers.", 1000},
    {"cat_combine_max_feats", kInteger, 100, {0, 20'000}, kUniform, {100, 500},
     "Most pairs and triples of categories.", 400},
    {"groupby_max_feats", kInteger, 500, {0, 20'000}, kLogUniform, {100, 1000},
     "Most pairs of a category and a number; each gives the number's rank in its group, and its ratio to the group's mean."},
    {"rsfc_n_subsets", kInteger, 50, {0, 20'000}, kUniform, {1, 100},
     "Random subsets of the columns whose values are encoded together."},
    {"max_columns", kInteger, 2000, {1, kMaxFeatures}, kDefault, {},
     "Beyond it, only the columns of greatest rank correlation with the target are kept."},
    choice("encoder", kEncodings, "tabprep", "Of categories and their combinations."),
});
// NOLINTEND(modernize-use-designated-initializers)
// clang-format on

}  // namespace

const Space& gbdt_space() {
  static const Space space({kParameters, kLinearLeaves});
  return space;
}

const Space& gbdt_prep_space() {
  static const Space space({kPrep, kParameters});
  return space;
}

PrepOptions read_prep_options(const Params& params) {
  const ParamReader given{.space = &gbdt_prep_space(), .params = &params};
  return {.encoding = given.get<Encoding>("encoder"),
          .arithmetic = given.get<size_t>("oafe_max_feats"),
          .interactions = given.get<size_t>("cat_combine_max_feats"),
          .group_pairs = given.get<size_t>("groupby_max_feats"),
          .subsets = given.get<size_t>("rsfc_n_subsets"),
          .max_columns = given.get<size_t>("max_columns")};
}

GbdtParams read_gbdt_params(const Params& params) {
  const auto real = [&](std::string_view name) { return gbdt_space().value(params, name); };
  const auto count = [&](std::string_view name) {
    return static_cast<size_t>(std::max(0.0, real(name)));
  };
  GbdtParams read{
      .booster = {.tree = {.num_leaves = count("num_leaves"),
                           .max_depth = count("max_depth"),
                           .min_data_in_leaf = count("min_data_in_leaf"),
                           .min_sum_hessian_in_leaf = real("min_sum_hessian_in_leaf"),
                           .min_gain_to_split = real("min_gain_to_split"),
                           .lambda_l1 = real("lambda_l1"),
                           .lambda_l2 = real("lambda_l2"),
                           .feature_fraction = real("feature_fraction"),
                           .extra_trees = real("extra_trees") != 0,
                           .max_cat_to_onehot = count("max_cat_to_onehot"),
                           .max_cat_threshold = count("max_cat_threshold"),
                           .min_data_per_group = count("min_data_per_group"),
                           .cat_l2 = real("cat_l2"),
                           .cat_smooth = real("cat_smooth")},
                  .learning_rate = real("learning_rate"),
                  .bagging_fraction = real("bagging_fraction"),
                  .bagging_freq = count("bagging_freq"),
                  .standardize_target = real("standardize_target") != 0,
                  .linear_tree = real("linear_tree") != 0,
                  .linear_lambda = real("linear_lambda")},
      .bins = {.max_bin = count("max_bin"), .min_data_in_bin = count("min_data_in_bin")},
      .num_iterations = count("num_iterations")};
  if (real("early_stopping_round") >= 0) read.early_stopping_round = count("early_stopping_round");
  return read;
}

}  // namespace priorfit
