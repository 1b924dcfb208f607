#include "search/tune/samplers.h"

#include <cmath>
#include <set>

#include "learners/trees/gbdt_space.h"
#include "support/support.h"

namespace priorfit {
namespace {

using test::rejects;

/// A bowl in three numbers, and a flag that should be set.
double loss_at(const Point& point) {
  return (point[0] < 0.5 ? 0.3 : 0) + std::pow(point[1] - 0.2, 2) + std::pow(point[2] - 0.7, 2) +
         std::pow(point[3] - 0.9, 2);
}

template <typename Make>
double mean_best_loss(const Make& make, size_t trials) {
  const SearchSpace space(gbdt_space(),
                          {{"extra_trees", "default"},
                           {"lambda_l1", "0:1"},
                           {"lambda_l2", "0:1"},
                           {"learning_rate", "0.01:1:log"}},
                          {});
  double sum = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const std::unique_ptr<Sampler> sampler = make(space, seed);
    double best = 1;
    for (size_t i = 0; i < trials; ++i) {
      const Proposal proposal = sampler->next().value_or(Proposal());
      sampler->tell(proposal, loss_at(proposal.point));
      best = std::min(best, loss_at(proposal.point));
    }
    sum += best;
  }
  return sum / 20;
}

TEST(Samplers, ModelsBeatChance) {
  const double chance = mean_best_loss(random_sampler, 60);
  EXPECT_LT(mean_best_loss(tpe_sampler, 60), chance / 4);
  EXPECT_LT(mean_best_loss([](const SearchSpace& space,
                              uint64_t seed) { return bohb_sampler(space, 1, {}, seed); },
                           60),
            chance / 1.5);
}

TEST(Samplers, BohbRunsThePublishedBracketsAndPromotesTheBest) {
  const SearchSpace space(gbdt_space(), {}, {});
  const auto sampler = bohb_sampler(space, 4, {}, 0);
  const std::vector<std::vector<size_t>> brackets{
      {27, 9, 3, 1}, {9, 3, 1}, {6, 2}, {4}, {27, 9, 3, 1}};
  for (const std::vector<size_t>& rungs : brackets) {
    std::multiset<double> before;
    for (size_t rung = 0; rung < rungs.size(); ++rung) {
      std::multiset<double> losses;
      while (losses.size() < rungs[rung]) {
        const Proposal proposal = sampler->next().value_or(Proposal());
        ASSERT_DOUBLE_EQ(proposal.fidelity * std::pow(3, rungs.size() - 1 - rung), 1);
        sampler->tell(proposal, *losses.insert(loss_at(proposal.point)));
      }
      EXPECT_TRUE(rung == 0 || std::equal(losses.begin(), losses.end(), before.begin()));
      before = losses;
    }
  }
}

TEST(Samplers, BohbLeansToCheapConfigsWhereLossesTellNothing) {
  const SearchSpace space(gbdt_space(), {}, {});
  const auto sampler =
      bohb_sampler(space, 2, [](const Point& point) { return std::pow(1e6, point[0]); }, 0);
  Random noise(0);
  double mean = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const Proposal proposal = sampler->next().value_or(Proposal());
    sampler->tell(proposal, noise.uniform());
    mean += proposal.point[0] / 100;
  }
  EXPECT_LT(mean, 0.3);
}

TEST(Samplers, AGridVisitsEveryPointOnce) {
  const SearchSpace space(
      gbdt_space(), {{"num_leaves", "2:4"}, {"max_bin", "15,63"}, {"lambda_l2", "0.01:100:log"}},
      {});
  const auto sampler = grid_sampler(space, 30);
  std::multiset<Params> seen;
  while (const auto proposal = sampler->next()) seen.insert(space.params_at(proposal->point));
  EXPECT_EQ(seen.size(), 30);
  EXPECT_EQ(seen.count({{"num_leaves", 3.0}, {"max_bin", 63.0}, {"lambda_l2", 10.0}}), 1);
  EXPECT_TRUE(rejects([&] { grid_sampler(space, 7); }, "the grid has 8 points"));
}

TEST(SearchSpace, NearestUndoesParamsAt) {
  const SearchSpace space(gbdt_space(), {}, {{"cat_l2", 1.0}});
  Random random(0);
  for (int attempt = 0; attempt < 20; ++attempt) {
    const Params params = space.params_at(space.draw(random));
    for (const auto& [name, value] : space.params_at(space.nearest(params))) {
      const double wanted = gbdt_space().value(params, name);
      EXPECT_NEAR(gbdt_space().value({{name, value}}, name), wanted, 0.04 * wanted + 0.01) << name;
    }
  }
}

}  // namespace
}  // namespace priorfit
