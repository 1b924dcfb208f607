#include "learners/trees/forest_space.h"
#include "table/limits.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace priorfit {
namespace {

using enum Parameter::Kind;
using enum Parameter::Law;

constexpr auto kEncoders = [] {
  std::array<const char*, kEncodings.size() + 1> words{"native"};
  std::ranges::copy(kEncodings, words.begin() + 1);
  return words;
}();

// Names and defaults are scikit-learn's.
// clang-format off
// NOLINTBEGIN(modernize-use-designated-initializers): a table reads better by position
constexpr auto kParameters = std::to_array<Parameter>({
    {"n_estimators", kInteger, 100, {1, 10'000}, kDefault, {},
     "Trees on each fold."},
    {"extra_trees", kFlag, 0, {0, 1}, kUniform, {0, 1},
     "Try one random split of each column, and grow each tree on all rows, not a bootstrap sample."},
    {"max_features", kReal, 0, {0, 1}, kLogUniform, {0.1, 1},
     "Share of the columns that each split may use; 0 is all for a regression, else their number's root."},
    {"min_samples_leaf", kInteger, 1, {1, 1e9}, kLogUniform, {1, 20},
     "Fewest rows in a leaf, estimated from its share of the weight."},
    {"max_depth", kInteger, 0, {0, kMaxLeaves}, kDefault, {},
     "Most splits above a leaf; 0 for no limit."},
    {"max_leaf_nodes", kInteger, kMaxLeaves, {2, kMaxLeaves}, kDefault, {},
     "Most leaves in a tree, best first."},
    choice("encoder", kEncoders, "native", "Of categories; native splits one level from the rest.", kUniform),
});
// NOLINTEND(modernize-use-designated-initializers)
// clang-format on

}  // namespace

const Space& forest_space() {
  static const Space space({kParameters});
  return space;
}

ForestParams read_forest_params(const Params& params, const Dataset& data) {
  const ParamReader given{.space = &forest_space(), .params = &params};
  double share = given.get("max_features");
  if (share == 0) {
    share =
        data.schema.target.task == Task::kRegression ? 1 : 1 / std::sqrt(data.features.columns());
  }
  const auto least_rows = given.get<size_t>("min_samples_leaf");
  return {.tree = {.num_leaves = given.get<size_t>("max_leaf_nodes"),
                   .max_depth = given.get<size_t>("max_depth"),
                   .min_data_in_leaf = least_rows > 1 ? least_rows : 0,
                   .feature_fraction = share,
                   .extra_trees = given.get<bool>("extra_trees"),
                   .max_cat_to_onehot = kMaxBins},
          .trees = given.get<size_t>("n_estimators"),
          .bootstrap = !given.get<bool>("extra_trees")};
}

std::optional<PrepOptions> read_forest_encoding(const Params& params) {
  const auto word = static_cast<int>(forest_space().value(params, "encoder"));
  if (word == 0) return std::nullopt;
  return PrepOptions{.encoding = static_cast<Encoding>(word - 1), .max_columns = kMaxFeatures};
}

Params draw_forest(size_t id) {
  Random random(derive_seed(2, id));
  Params params = id >= 2 ? forest_space().sample(random)
                          : Params{{"extra_trees", id == 0},
                                   {"max_features", id == 0 ? 0.6 : 0.3},
                                   {"min_samples_leaf", 1.0}};
  // Every fold has as many trees, and the model holds them all.
  params.insert({{"n_estimators", 48.0}, {"max_leaf_nodes", 1024.0}});
  return params;
}

double estimate_forest_work(const Params& params, const Dataset& data) {
  const ForestParams read = read_forest_params(params, data);
  const size_t rows = data.training_rows * (read.bootstrap ? 2 : 3) / 3;
  const size_t leaves =
      std::clamp<size_t>(rows / (2 + read.tree.min_data_in_leaf), 2, read.tree.num_leaves);
  const size_t visits = rows * static_cast<size_t>(1.3 * std::log2(leaves));
  const size_t columns = data.features.columns();
  const auto sampled =
      static_cast<size_t>(std::ceil(read.tree.feature_fraction * static_cast<double>(columns)));
  const BoostingWork work{.row_scores = 2 * visits,
                          .partitioned = visits,
                          .tallied = read.bootstrap ? visits * sampled : 0,
                          .slots = read.bootstrap ? leaves * sampled * 100 : 0,
                          .lane_tests = visits * round_up(columns, kVectorLanes),
                          .leaves = leaves,
                          .planned = leaves * (columns + 16)};
  return work.total() * static_cast<double>(read.trees);
}

Params shorten_forest(Params params, double share) {
  constexpr double kFewestTrees = 8;
  const double trees = forest_space().value(params, "n_estimators");
  params["n_estimators"] = std::min(trees, std::max(kFewestTrees, std::floor(share * trees)));
  return params;
}

}  // namespace priorfit
