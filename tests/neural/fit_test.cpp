#include <cmath>
#include <numeric>

#include "learners/neural/spaces.h"
#include "support/single_network.h"
#include "support/support.h"
#include "table/cells.h"

namespace priorfit::nn {
namespace {

using test::generate;
using test::largest_difference;
using test::random_table;

FitOptions small(const std::string& family, Params params = {}) {
  params.merge(
      Params{{"width", 32.0}, {"epochs", 12.0}, {"batch_size", 32.0}, {"learning_rate", 0.005}});
  if (family != "mlp") params.emplace("members", 4.0);
  if (family == "tabm") params.emplace("embedding", "piecewise");
  return {.target = "y", .model = family, .params = params, .folds = 3};
}

double test_loss(const Model& model, const Table& table) {
  return evaluate(model, table).scores.front().loss;
}

class EveryFamily : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Neural, EveryFamily, testing::Values("tabm", "mlp", "tabpack"),
                         [](const auto& info) { return info.param; });

TEST_P(EveryFamily, LearnsSavesLoadsAndPredictsTheSameEveryWay) {
  for (const Task task : {Task::kBinary, Task::kMulticlass, Task::kRegression}) {
    const Model model =
        fit(random_table({.task = task, .rows = 1000}), small(GetParam(), {{"max_one_hot", 10.0}}));
    const Table test = random_table({.task = task, .rows = 1300, .seed = 1});
    const double loss = test_loss(model, test);
    EXPECT_LT(loss, task == Task::kBinary ? 0.06 : 0.6);
    EXPECT_NEAR(model.report().validation_loss / loss, 1.2, 0.35);

    const Model loaded = load_bytes(model.to_bytes());
    EXPECT_EQ(loaded.to_bytes(), model.to_bytes());
    const Predictions expected = model.predict(test, {.threads = 1});
    EXPECT_EQ(loaded.predict(test).values, expected.values);
    const MemberPredictions members = loaded.predict_members(test);
    const std::vector<std::string> inputs = loaded.inputs();
    std::vector<double> out(expected.width);
    for (size_t row = 0; row < test.rows(); row += 13) {
      loaded.predict_row(
          generate(inputs.size(), [&](size_t j) { return test.column(inputs[j])[row]; }), out);
      ASSERT_EQ(largest_difference(out, expected[row]), 0);
      double blended = 0;
      for (size_t i = 0; i < members.weights.size(); ++i) {
        blended +=
            members.weights[i] * members.values[(row * members.weights.size() + i) * members.width];
      }
      ASSERT_NEAR(blended, out[0], 1e-12);
    }
  }
}

TEST_P(EveryFamily, RepeatsExactlyOnAnyNumberOfThreads) {
  // Large enough for a step to be shared out.
  FitOptions options =
      small(GetParam(), {{"width", 256.0}, {"batch_size", 256.0}, {"epochs", 2.0}});
  options.folds = 1;
  const Table table = random_table({.rows = 900});
  options.threads = 1;
  const std::string alone = fit(table, options).to_bytes();
  options.threads = 5;
  EXPECT_EQ(fit(table, options).to_bytes(), alone);
}

TEST_P(EveryFamily, ValidatesWhatItDeploys) {
  const Table validation = random_table({.rows = 301, .seed = 1});
  FitOptions options = small(GetParam(), {{"averaging", 0.2}});
  options.folds.reset();
  options.validation = &validation;
  const Model model = fit(random_table({}), options);
  EXPECT_NEAR(test_loss(model, validation) / model.report().validation_loss, 1, 2e-3);
  options.refit = true;
  EXPECT_LT(test_loss(fit(random_table({}), options), validation),
            0.97 * test_loss(model, validation));
}

TEST_P(EveryFamily, FollowsWeights) {
  Table table;
  table.add("x", generate(600, [](size_t row) { return std::sin(row / 2); }));
  table.add("w", generate(600, [](size_t row) { return row % 2 == 0 ? 9e20 : 1e20; }));
  table.add("y", generate(600, [](size_t row) { return row % 2 == 0 ? 0.5 : 10.5; }));
  FitOptions options = small(GetParam());
  options.task = Task::kRegression;
  options.weight = "w";
  const std::vector<double> predictions = fit(table, options).predict(table).values;
  EXPECT_NEAR(std::reduce(predictions.begin(), predictions.end()) / 600, 1.5, 0.4);
}

TEST_P(EveryFamily, ExtremeAndUnseenInputsGiveFinitePredictions) {
  const Model model =
      fit(random_table({.rows = 200, .missing = 0, .missing_levels = 0}), small(GetParam()));
  for (const double number : {1.7e308, -1.7e308, 5e-324, kMissing}) {
    std::vector<Cell> cells(5, number);
    cells.resize(7, std::string_view("never seen"));
    double prediction = 0;
    model.predict_row(cells, {&prediction, 1});
    EXPECT_LT(std::abs(prediction), 5) << number;
  }
}

TEST_P(EveryFamily, EvenNoTimeGivesAModel) {
  FitOptions options = small(GetParam());
  options.time = 1e-9;
  const TrialReport trial = fit(random_table({.rows = 3000}), options).report().trials.at(0);
  EXPECT_FALSE(trial.finished);
  EXPECT_LT(trial.rounds, 12);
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
