#include <Eigen/SVD>
#include <cmath>

#include "features/text/svd.h"
#include "learners/linear/dual_solver.h"
#include "search/text/expert.h"
#include "support/support.h"

namespace priorfit {
namespace {

constexpr size_t kRows = 120;
constexpr size_t kColumns = 70;

/// Its first columns are by far the commonest, as words are.
Tfidf random_matrix(Random& random) {
  Tfidf matrix{.columns = kColumns};
  for (size_t row = 0; row < kRows; ++row) {
    for (uint32_t column = 0; column < kColumns; ++column) {
      if (random.below(column + 2) < 2) {
        matrix.rows.items().push_back(
            {.column = column, .value = static_cast<float>(random.uniform())});
      }
    }
    matrix.rows.end_row();
  }
  return matrix;
}

/// With respect to the score.
double slope_of(LinearLoss loss, double target, double score) {
  if (loss == LinearLoss::kLogistic) return -target / (1 + std::exp(target * score));
  return loss == LinearLoss::kSquared ? score - target
                                      : -2 * target * std::max(0.0, 1 - target * score);
}

/// Of one lane's objective, with the intercept last.
std::vector<double> gradient_of(const DualProblems& problems, const DualState& state, size_t lane) {
  const auto at = [&](const AlignedVector<float>& values, size_t row) {
    return values[row * kVectorLanes + lane];
  };
  std::vector<double> gradient = test::generate(kColumns + 1, [&](size_t j) -> double {
    return at(state.weights, j) /
           (j < kColumns && !problems.freedom.empty() ? at(problems.freedom, j) : 1);
  });
  for (size_t row = 0; row < kRows; ++row) {
    double score = at(state.weights, kColumns);
    for (const auto& [column, value] : (*problems.rows)[row]) {
      score += value * at(state.weights, column);
    }
    const double slope =
        at(problems.costs, row) * slope_of(problems.loss, at(problems.targets, row), score);
    for (const auto& [column, value] : (*problems.rows)[row]) gradient[column] += slope * value;
    gradient.back() += slope;
  }
  return gradient;
}

class SparseKernels : public test::EveryTarget {};
PRIORFIT_ON_EVERY_TARGET(SparseKernels);

TEST_P(SparseKernels, EachLaneOfTheDualSolverReachesItsOwnMinimum) {
  Random random(0);
  const Tfidf matrix = random_matrix(random);
  for (const LinearLoss loss :
       {LinearLoss::kLogistic, LinearLoss::kSquaredHinge, LinearLoss::kSquared}) {
    DualProblems problems{.rows = &matrix.rows, .columns = kColumns, .loss = loss};
    for (size_t i = 0; i < kRows * kVectorLanes; ++i) {
      problems.targets.push_back(random.pick({-1.0F, 1.0F}));
      problems.costs.push_back(random.pick({0.0F, 0.1F, 0.5F}));
    }
    for (const bool freed : {false, true}) {
      if (freed) problems.freedom = naive_bayes_freedom(problems, 0.5);
      const DualState state = solve_dual(problems, 1e-6, 0, {}).value_or(DualState());
      for (size_t lane = 0; lane < kVectorLanes; ++lane) {
        EXPECT_LT(test::largest_difference(gradient_of(problems, state, lane),
                                           std::vector<double>(kColumns + 1)),
                  2e-3);
      }
    }
  }
}

TEST_P(SparseKernels, NaiveBayesFreesTheTermsThatTellClassesApart) {
  SparseRows rows;
  DualProblems problems{.rows = &rows, .columns = 3};
  for (uint32_t row = 0; row < 40; ++row) {
    rows.items().insert(rows.items().end(),
                        {{.column = row % 2, .value = 1}, {.column = 2, .value = 1}});
    rows.end_row();
    problems.targets.insert(problems.targets.end(), kVectorLanes, row % 2 == 0 ? 1 : -1);
  }
  problems.costs.assign(problems.targets.size(), 1);
  const AlignedVector<float> freedom = naive_bayes_freedom(problems, 0.75);
  EXPECT_NEAR(freedom.front(), 0.25 + 0.75 * 86 / 44, 1e-4);
  EXPECT_NEAR(freedom.back(), 0.25, 1e-6);
}

TEST_P(SparseKernels, ATruncatedSvdProjectsAsAFullOneDoes) {
  Random random(1);
  const Tfidf matrix = random_matrix(random);
  Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(kRows, kColumns);
  for (size_t row = 0; row < kRows; ++row) {
    for (const auto& [column, value] : matrix.rows[row]) {
      dense(static_cast<Eigen::Index>(row), column) = value;
    }
  }
  const Eigen::VectorXd expected = dense.jacobiSvd().singularValues();
  ThreadPool pool(2);
  for (const size_t components : {size_t{19}, kColumns + 5}) {
    const Svd svd = truncated_svd(matrix, kRows, components, 0, pool);
    Matrix scores(kRows, components);
    Projection::of(svd.vectors, svd.stride, {.base = std::vector<double>(components)})
        .add_scores(matrix.rows, 0, scores);
    const Eigen::Map<const Eigen::MatrixXd> projected(scores.values().data(), kRows,
                                                      std::ssize(svd.values));
    for (Eigen::Index k = 0; k < 10; ++k) {
      EXPECT_NEAR(svd.values[k], expected[k], 0.01 * expected[k]);
      EXPECT_NEAR(projected.col(k).norm(), expected[k], 0.01 * expected[k]);
    }
    EXPECT_TRUE(projected.allFinite());
  }
}

TEST(Expert, LearnsWhichTierSuitsAState) {
  Random random(2);
  const std::vector<TextProfile> states = test::generate(
      200, [&](size_t /*index*/) { return TextProfile{random.normal(), random.normal()}; });
  const std::vector<Episode> replay = test::generate(states.size(), [&](size_t i) {
    const std::array rewards{0.5, 0.3, 0.5 + 0.1 * states[i][0]};
    return Episode{.state = states[i], .tier = i % 3, .reward = rewards.at(i % 3)};
  });
  QNetwork trained(states, 0);
  EXPECT_LT(trained.train(replay, 600, 0), 1e-4);
  const QNetwork network(trained.to_json());
  EXPECT_LT(test::largest_difference(network.values({1}), std::array{0.5, 0.3, 0.6}), 0.03);
  EXPECT_LT(test::largest_difference(network.values({-1}), std::array{0.5, 0.3, 0.4}), 0.03);
}

}  // namespace
}  // namespace priorfit
