#include <cmath>

#include "learners/neural/spaces.h"
#include "support/single_network.h"
#include "support/support.h"

namespace priorfit::nn {
namespace {

using test::random_table;
using test::test_loss;

FitOptions small(const std::string& family, Params params = {}) {
  params.merge(
      Params{{"width", 32.0}, {"epochs", 12.0}, {"batch_size", 32.0}, {"learning_rate", 0.005}});
  if (family != "mlp") params.emplace("members", 4.0);
  if (family == "tabm") params.emplace("embedding", "piecewise");
  return {.target = "y", .model = family, .params = params, .folds = 3};
}

TEST(Neural, StopsEarlyAndKeepsTheBestEpoch) {
  const Table table = random_table({.rows = 150});
  const auto trial = [&](double epochs, double patience) {
    return fit(table, small("tabm", {{"epochs", epochs}, {"patience", patience}}))
        .report()
        .trials.at(0);
  };
  const TrialReport stopped = trial(5000, 3);
  EXPECT_LT(stopped.rounds, 200);
  EXPECT_EQ(trial(stopped.rounds, 0).validation_loss, stopped.validation_loss);
  EXPECT_EQ(trial(stopped.rounds + 4, 0).work, stopped.work);
}

TEST(Neural, PruningKeepsTheMembersThatValidationChose) {
  const Table validation = random_table({.rows = 300, .seed = 1});
  FitOptions options = small("tabm", {{"members", 16.0}, {"keep_members", 3.0}});
  options.folds.reset();
  options.validation = &validation;
  const Model model = fit(random_table({}), options);
  EXPECT_LE(model.predict_members(validation).weights.size(), 3);
  EXPECT_NEAR(test_loss(model, validation) / model.report().validation_loss, 1, 2e-3);
}

TEST(Neural, AMemberThatDivergesIsDropped) {
  const Dataset table = test::dataset_of(random_table({}));
  test::SingleNetwork network(table, read_tabm(small("tabm").params));
  *network.weights[network.weights.plan().slots.back()].row(2) = 1e38F;
  Trainer trainer = network.trainer();
  trainer.train_until(20, {});
  EXPECT_EQ(trainer.dropped_members(), 1);
  EXPECT_EQ(trainer.steps(), 20);
  const Weights weights = trainer.weights();
  EXPECT_EQ(weights.plan().members, 3);
  EXPECT_TRUE(std::ranges::all_of(weights.values(), [](float x) { return std::isfinite(x); }));
}

TEST(Neural, DivergenceIsReported) {
  std::string warnings;
  const FitHooks hooks{.warn = [&](const std::string& message) { warnings += message; }};
  // Decay overshoots, and so blows up, in the members that draw a high enough rate.
  const Model pack =
      fit(random_table({}), small("tabpack", {{"members", 12.0}, {"weight_decay", 150.0}}), hooks);
  EXPECT_TRUE(std::isfinite(pack.report().validation_loss));
  EXPECT_NE(warnings.find("that diverged"), std::string::npos) << warnings;

  const Config wild{.family = "mlp", .params = small("mlp", {{"weight_decay", 1e9}}).params};
  const Model model = fit(random_table({}), {.target = "y", .portfolio = {wild, {}}}, hooks);
  EXPECT_NE(warnings.find("trial 1 failed and is skipped: training diverged"), std::string::npos);
  EXPECT_EQ(model.report().trials.at(1).weight, 1);
}

}  // namespace
}  // namespace priorfit::nn
