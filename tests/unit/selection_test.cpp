#include <algorithm>
#include <cmath>

#include "meta/select/best_rule.h"
#include "meta/select/blend_rule.h"
#include "meta/select/blend_scorer.h"
#include "metrics/ensemble.h"
#include "support/support.h"

namespace priorfit::meta {
namespace {

using test::generate;

TEST(BestRule, ClimbsAsInTheWorkedExample) {
  const double failed = std::nan("");
  const std::vector<double> validation{30, 20, 25, 40, failed, 50, 60, 45, 55, 40};
  const std::vector<double> test{31, 35, 28, 45, failed, 52, 47, 55, 49, 50};
  const std::vector<float> deltas{0, -8, 0, 8,   0, -3, 0, -5,  0, 0,
                                  0, -2, 0, -16, 0, 7,  0, -14, 0, 18};
  const Losses losses{
      .tasks = 2, .configs = 5, .validation = validation, .test = test, .deltas = deltas};
  const std::vector<Match> matches{{.world = 0, .references = {{0, 3}}},
                                   {.world = 1, .references = {{1, 4}}}};
  ThreadPool pool(2);
  const auto objective = best_rule_objective(losses, matches, pool);
  EXPECT_EQ(objective->gains(), (std::vector<int64_t>{4, 4, 4, 2, 2}));
  EXPECT_EQ(climb_step(*objective, {}, {}), 0);
  EXPECT_EQ(objective->gains(), (std::vector<int64_t>{0, 0, 0, 0, 1}));
  EXPECT_EQ(climb_step(*objective, Subset{0}, {}), 4);
  EXPECT_EQ(deployed_loss(losses, 0, Subset{4}), 45);
  EXPECT_EQ(climb_step(*best_rule_objective(losses, matches, pool), {},
                       std::vector<double>{3, 3, 3, 1, 2}),
            3);
}

TEST(BlendRule, BlendsAsInTheWorkedExample) {
  const std::vector<float> members{2, 2, 4, 0, 1, 3, 1, 4, 1};
  const std::vector<float> shares{1, 0, 0, 0, 1, 0, 0, 0, 1};
  // Each member predicts 1 on a test row of its own, so the blend predicts its weights.
  const BlendTask task({Task::kRegression, std::vector{1.0, 2.0, 3.0}},
                       {Task::kRegression, std::vector{0.4, 0.4, 0.2}},
                       {.values = members, .rows = 3}, {.values = shares, .rows = 3}, 0);
  EXPECT_NEAR(task.losses(std::array{Subset{0, 1, 2}}, std::nullopt).front(), 0, 1e-7);
}

/// Noisy predictions of a pool, whose config 3 failed.
struct Pool {
  static constexpr size_t kConfigs = 9;

  Pool(Task kind, size_t rows, uint64_t seed) : random(seed) {
    target = generate(rows, [&](size_t row) {
      return kind == Task::kRegression ? random.normal() : static_cast<double>(row % 3 == 0);
    });
    values = generate(kConfigs * rows, [&](size_t i) {
      const double guess = target[i % rows] + random.normal();
      const double chance = std::round(64 / (1 + std::exp(-guess))) / 65 + 1e-3;  // With ties.
      const double prediction = kind == Task::kRegression ? guess : chance;
      return static_cast<float>(i / rows == 3 ? std::nan("") : prediction);
    });
  }
  Predictions predictions() const { return {.values = values, .rows = target.size()}; }

  Random random;
  std::vector<double> target;
  std::vector<float> values;
};

constexpr std::array kKinds{Task::kRegression, Task::kBinary, Task::kMulticlass};

class BlendScores : public test::EveryTarget {};
PRIORFIT_ON_EVERY_TARGET(BlendScores);

TEST_P(BlendScores, OrderBlendsAsTheMetricDoes) {
  for (const Task kind : kKinds) {
    for (const size_t rows : {size_t{37}, 2 * kMostPairedRows}) {
      const Pool pool(kind, rows, rows);
      const Answers world = Answers(kind, pool.target).resampled(1);
      const BlendScorer scorer(world, pool.predictions());
      std::vector<std::pair<double, double>> scores_and_losses;
      for (size_t config = 4; config < Pool::kConfigs; ++config) {
        const auto mean = generate(rows, [&](size_t row) {
          return (pool.predictions().of(0)[row] + pool.predictions().of(config)[row]) / 2;
        });
        scores_and_losses.emplace_back(scorer.score(scorer.terms(0), config), world.loss(mean));
      }
      std::ranges::sort(scores_and_losses);
      EXPECT_TRUE(std::ranges::is_sorted(scores_and_losses, {}, &std::pair<double, double>::second))
          << rows;
      EXPECT_LT(scores_and_losses.front().second, scores_and_losses.back().second);
    }
  }
}

TEST(BlendRule, ScreeningGivesWhatBlendingEachCandidateWould) {
  for (const Task kind : kKinds) {
    const Pool validation(kind, 40, 1);
    const Pool held_out(kind, 50, 2);
    const BlendTask task({kind, validation.target}, {kind, held_out.target},
                         validation.predictions(), held_out.predictions(), 7);
    for (const Subset& selected : {Subset{}, Subset{3}, Subset{5}, Subset{8, 3, 0, 6}}) {
      const std::vector<Subset> extended = generate(Pool::kConfigs, [&](size_t config) {
        Subset subset = selected;
        subset.push_back(config);
        return subset;
      });
      EXPECT_EQ(task.extended_losses(selected, 2), task.losses(extended, 2));
    }
  }
}

TEST(BlendRule, DeploysTheBlendThatAFitWould) {
  const Pool pool(Task::kRegression, 60, 3);
  const Answers answers(Task::kRegression, pool.target);
  const Subset subset{0, 1, 2, 4, 5};
  const std::vector<Matrix> members = generate(subset.size(), [&](size_t i) {
    Matrix column(pool.target.size(), 1);
    std::ranges::copy(pool.predictions().of(subset[i]), column.values().begin());
    return column;
  });
  const Judge judge = [&](const Matrix& blend) {
    return answers.loss(std::vector<float>(blend.values().begin(), blend.values().end()));
  };
  ThreadPool alone(1);
  const Ensemble fitted =
      select_ensemble(generate(members.size(), [&](size_t i) { return &members[i]; }), judge,
                      {.steps = kEnsembleSteps}, alone);
  const BlendTask task(answers, answers, pool.predictions(), pool.predictions(), 0);
  EXPECT_NEAR(task.losses({&subset, 1}, std::nullopt).front(), fitted.loss, 1e-6);
}

}  // namespace
}  // namespace priorfit::meta
