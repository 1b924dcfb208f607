// The learner against liblightgbm.

#include <cmath>
#include <utility>

#include "base/random.h"
#include "features/bin_finder.h"
#include "learners/early_stopping.h"
#include "learners/trees/gbdt_space.h"
#include "metrics/metrics.h"
#include "model/lightgbm_text.h"
#include "reference/lightgbm.h"
#include "reference/single_fit.h"
#include "support/support.h"

namespace priorfit {
namespace {

using reference::LightGbm;
using reference::SingleFit;
using test::dataset_of;
using test::generate;
using test::largest_difference;
using test::random_table;

constexpr std::array kTasks{Task::kRegression, Task::kBinary, Task::kMulticlass};

Fold all_rows(const Dataset& data) { return {.training = row_range(0, data.rows())}; }

Params for_rounds(double rounds, Params params = {}) {
  params.insert({{"num_iterations", rounds}, {"early_stopping_round", 0.0}});
  return params;
}

/// With a bin for each value and nothing random, both libraries must grow the very same trees.
void expect_same_trees(const Dataset& data, const Params& params) {
  const SingleFit ours(data, all_rows(data), params, 1);
  const LightGbm theirs(data, all_rows(data), params, 1);
  EXPECT_EQ(ours.forest().trees().leaves(), theirs.leaves());
  EXPECT_LT(largest_difference(ours.predict(data.features).values(),
                               theirs.predict(data.features, data.schema.target.task).values()),
            1e-4);
}

using BoosterOn = test::EveryTarget;
PRIORFIT_ON_EVERY_TARGET(BoosterOn);

TEST_P(BoosterOn, RegressionGrowsLightGbmsTrees) {
  const Dataset data =
      dataset_of(random_table({.rows = 1500, .distinct = 60, .missing_levels = 0}));
  const std::vector<Params> cases{
      {},
      {{"num_leaves", 120.0}, {"min_data_in_leaf", 2.0}, {"max_cat_to_onehot", 100.0}},
      {{"lambda_l2", 5.0}, {"lambda_l1", 2.0}, {"learning_rate", 0.3}, {"num_leaves", 4.0}},
      {{"max_depth", 3.0}},

      {{"min_sum_hessian_in_leaf", 80.5}},
      {{"min_data_per_group", 15.0},
       {"cat_smooth", 3.0},
       {"cat_l2", 0.5},
       {"max_cat_threshold", 6.0}},
  };
  for (size_t i = 0; i < cases.size(); ++i) {
    SCOPED_TRACE(i);
    expect_same_trees(data, for_rounds(8, cases[i]));
  }
  const Dataset coarse =
      dataset_of(random_table({.rows = 1500, .numbers = 12, .distinct = 3, .missing_levels = 0}));
  expect_same_trees(coarse, for_rounds(8, {{"num_leaves", 8.0}}));
  // LightGBM skips a column below a leaf where it gained nothing, and we do not. Penalties
  // make that common in deep trees, so those are compared on one column.
  const Dataset narrow =
      dataset_of(random_table({.rows = 1500, .numbers = 1, .distinct = 60, .categories = false}));
  expect_same_trees(narrow, for_rounds(8, {{"lambda_l1", 2.0}}));
  expect_same_trees(narrow, for_rounds(8, {{"lambda_l2", 5.0}, {"num_leaves", 12.0}}));
  expect_same_trees(narrow, for_rounds(8, {{"min_gain_to_split", 0.5}}));
}

TEST_P(BoosterOn, ClassificationAndWeightsGrowLightGbmsTrees) {
  // LightGBM rounds its estimated counts bin by bin, so only the Hessian's limit is comparable.
  const Params params = for_rounds(8, {{"num_leaves", 10.0},
                                       {"min_data_in_leaf", 0.0},
                                       {"min_sum_hessian_in_leaf", 5.1},
                                       {"max_cat_to_onehot", 100.0}});
  for (const Task task : kTasks) {
    SCOPED_TRACE(name_of(task));
    Table table =
        random_table({.task = task, .rows = 1500, .distinct = 60, .missing_levels = 0, .seed = 1});
    expect_same_trees(dataset_of(table), params);
    table.add("w", generate(table.rows(),
                            [](size_t row) { return 0.5 + 0.5 * static_cast<double>(row % 3); }));
    expect_same_trees(dataset_of(table, {.weight = "w"}), params);
  }
}

TEST(Booster, MatchesLightGbmsLossOnSampledConfigs) {
  Random random(3);
  double log_ratio = 0;
  constexpr size_t kCases = 18;
  for (size_t i = 0; i < kCases; ++i) {
    const Task task = kTasks.at(i % kTasks.size());
    const Dataset data = dataset_of(random_table({.task = task, .rows = 4000, .seed = i}));
    const Fold fold{.training = row_range(0, 1200), .validation = row_range(1200, 2000)};
    Params params = gbdt_space().sample(random);
    params["learning_rate"] = 0.15;
    params["early_stopping_round"] = 20.0;
    params["extra_trees"] = i % 2 == 0;
    Labels unseen = data.labels;
    std::fill_n(unseen.weights.begin(), 2000, 0);
    const auto loss = [&](const Matrix& predictions) {
      return find_metric(task == Task::kRegression ? "rmse" : "log_loss", task)
          .loss({.target = &data.schema.target, .labels = &unseen, .predictions = &predictions});
    };
    const double ratio = loss(SingleFit(data, fold, params, 1).predict(data.features)) /
                         loss(LightGbm(data, fold, params, 1).predict(data.features, task));
    EXPECT_LT(ratio, 1.15) << "case " << i;
    log_ratio += std::log(ratio) / kCases;
  }
  EXPECT_LT(std::exp(log_ratio), 1.01);
}

TEST(Booster, OneLargeFitIsTheSameOnAnyNumberOfThreads) {
  const Dataset data =
      dataset_of(random_table({.task = Task::kBinary, .rows = 150'000, .numbers = 18}));
  for (const bool extra_trees : {false, true}) {
    const Params params = for_rounds(
        3, {{"extra_trees", extra_trees}, {"bagging_fraction", 0.9}, {"bagging_freq", 2.0}});
    const Matrix alone = SingleFit(data, all_rows(data), params, 1).predict(data.features);
    EXPECT_EQ(largest_difference(
                  alone.values(),
                  SingleFit(data, all_rows(data), params, 3).predict(data.features).values()),
              0);
  }
}

TEST(Booster, LightGbmLoadsItsTreesAndPredictsTheSame) {
  for (const Task task : kTasks) {
    const Dataset data = dataset_of(random_table({.task = task, .rows = 800}));
    // Far more is missing here, also in columns that had nothing missing in training.
    Matrix features =
        dataset_of(random_table({.task = task, .missing = 0.4, .missing_levels = 0.4, .seed = 5}))
            .features;
    for (size_t row = 0; row < features.rows(); row += 3) features(row, 0) = std::nan("");
    for (const bool extra_trees : {false, true}) {
      const Params params{
          {"extra_trees", extra_trees}, {"min_data_in_leaf", 2.0}, {"min_data_per_group", 5.0}};
      const SingleFit fit(data, all_rows(data), for_rounds(20, params), 1);
      const LightGbm loaded(lightgbm_text(fit.forest(), fit.binning(), data.schema.features()));
      EXPECT_LT(largest_difference(fit.predict(features).values(),
                                   loaded.predict(features, task).values()),
                1e-5);
    }
  }
}

TEST(EarlyStopping, FollowsThePublishedExamples) {
  const auto last_round = [](size_t rows, size_t best) {
    EarlyStopping stopping(EarlyStopping::published_patience(rows), 10'000);
    while (stopping.rounds_left() > 0) {
      stopping.record(-static_cast<double>(std::min(stopping.rounds(), best)));
    }
    EXPECT_EQ(stopping.best_rounds(), best + 1);
    return stopping.rounds() - 1;
  };
  EXPECT_EQ(last_round(3000, 100), 400);
  EXPECT_EQ(last_round(3000, 2000), 2620);
  EXPECT_EQ(last_round(30'000, 100), 200);
}

TEST(BinFinder, BinsAreBalancedAndAHeavyValueHasItsOwn) {
  Random random(0);
  Table table;
  table.add("x",
            generate(20'000, [&](size_t row) { return row % 2 == 0 ? 0.5 : random.uniform(); }));
  table.add("c", generate(20'000, [](size_t row) { return "v" + std::to_string(row % 600); }));
  const Dataset data =
      dataset_of(table.add("y", generate(20'000, [&](size_t) { return random.uniform(); })));
  ThreadPool pool(1);
  const Binning binning = fit_binning(data, {}, pool);
  std::vector<uint8_t> bins(data.rows());
  binning.columns[0].apply(data.features.column(0), bins.data());
  EXPECT_GE(binning.columns[0].bins(), 250);
  EXPECT_EQ(std::ranges::count(bins, bins[0]), 10'000);
  for (size_t bin = 1; bin < kMaxBins; ++bin) {
    EXPECT_TRUE(bin == bins[0] || std::ranges::count(bins, bin) < 80) << "bin " << bin;
  }
  const auto level_bins = generate(binning.columns.size() - 1,
                                   [&](size_t i) { return binning.columns[i + 1].bins() - 1; });
  EXPECT_EQ(level_bins, (std::vector<size_t>{255, 255, 90}));
}

TEST(Space, SamplesFollowThePublishedLaws) {
  Random random(0);
  constexpr int kDraws = 4000;
  double ones = 0;
  double extra = 0;
  for (int i = 0; i < kDraws; ++i) {
    const Params params = gbdt_space().sample(random);
    ASSERT_EQ(gbdt_space().check(params), params);
    ones += gbdt_space().value(params, "min_data_in_leaf") == 1 ? 1 : 0;
    extra += gbdt_space().value(params, "extra_trees");
  }
  EXPECT_NEAR(ones / kDraws, 0.165, 0.02);
  EXPECT_NEAR(extra / kDraws, 0.5, 0.03);
}

}  // namespace
}  // namespace priorfit
