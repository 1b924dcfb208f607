// The passes over rows against plain double arithmetic.

#include "learners/trees/kernels/objective.h"

#include <cmath>
#include <vector>

#include "base/random.h"
#include "base/simd.h"
#include "support/support.h"

namespace priorfit {
namespace {

constexpr size_t kRows = 320;

struct RandomScores {
  explicit RandomScores(size_t count) : scores(count * kRows), targets(kRows), weights(kRows) {
    Random random(count);
    for (float& score : scores) score = static_cast<float>(std::pow(6 * random.uniform() - 3, 3));
    for (float& target : targets) {
      target = static_cast<float>(random.below(std::max<size_t>(count, 2)));
    }
    for (float& weight : weights) weight = static_cast<float>(random.below(4)) / 2;
  }

  Scores view() const {
    return {.values = scores.data(), .count = scores.size() / kRows, .stride = kRows};
  }

  double probability(size_t row, size_t label) const {
    if (view().count == 1) {
      return 1 / (1 + std::exp(double{label == 1 ? -scores[row] : scores[row]}));
    }
    double sum = 0;
    for (size_t k = 0; k < view().count; ++k) sum += std::exp(double{scores[k * kRows + row]});
    return std::exp(double{scores[label * kRows + row]}) / sum;
  }

  AlignedVector<float> scores, targets, weights;
};

using Objective = test::EveryTarget;
PRIORFIT_ON_EVERY_TARGET(Objective);

TEST_P(Objective, ProbabilitiesAndLogLosses) {
  for (const size_t count : {1, 3, 7}) {
    const RandomScores data(count);
    AlignedVector<float> probabilities(data.scores.size());
    to_probabilities(data.view(), 0, kRows, probabilities.data());
    double loss = 0;
    for (size_t row = 0; row < kRows; ++row) {
      for (size_t k = 0; k < count; ++k) {
        ASSERT_NEAR(probabilities[k * kRows + row], data.probability(row, count == 1 ? 1 : k),
                    1e-6);
      }
      loss -= data.weights[row] *
              std::log(data.probability(row, static_cast<size_t>(data.targets[row])));
    }
    EXPECT_NEAR(sum_losses(data.view(), data.targets.data(), data.weights.data(), true, 0, kRows),
                loss, 1e-5 * loss);
  }
}

TEST_P(Objective, SquaredErrors) {
  const RandomScores data(1);
  double loss = 0;
  for (size_t row = 64; row < kRows; ++row) {
    loss += data.weights[row] * std::pow(data.scores[row] - data.targets[row], 2);
  }
  EXPECT_NEAR(sum_losses(data.view(), data.targets.data(), data.weights.data(), false, 64, kRows),
              loss, 1e-5 * loss);
}

TEST_P(Objective, GradientsAreRoundedToUnits) {
  for (const bool classifies : {false, true}) {
    RandomScores data(1);
    for (size_t row = 0; row < kRows; ++row) {
      data.scores[row] = static_cast<float>(data.probability(row, 1));
    }
    const Residuals residuals{.predictions = data.scores.data(),
                              .targets = data.targets.data(),
                              .weights = data.weights.data(),
                              .classifies = classifies,
                              .curvature = 1.5};
    AlignedVector<Gradient> gradients(kRows);
    const Gradient total =
        quantise(residuals, {.gradient = 1e4, .hessian = 1e5}, 0, kRows, gradients.data());
    Magnitudes expected;
    Gradient sum = 0;
    for (size_t row = 0; row < kRows; ++row) {
      const double p = data.scores[row];
      const double gradient = data.weights[row] * (p - data.targets[row]);
      const double hessian = data.weights[row] * 1.5 * (classifies ? p * (1 - p) : 1);
      ASSERT_NEAR(gradient_of(gradients[row]), 1e4 * gradient, 0.51);
      ASSERT_NEAR(hessian_of(gradients[row]),
                  std::max(1e5 * hessian, data.weights[row] > 0 ? 1.0 : 0.0), 0.51);
      expected.gradient += std::abs(gradient);
      expected.hessian += hessian;
      sum += gradients[row];
    }
    EXPECT_EQ(total, sum);
    const Magnitudes found = sum_magnitudes(residuals, 0, kRows);
    EXPECT_NEAR(found.gradient, expected.gradient, 1e-5 * expected.gradient);
    EXPECT_NEAR(found.hessian, expected.hessian, 1e-5 * expected.hessian);
  }
}

TEST_P(Objective, BagsKeepTheirShareOfWeightedRows) {
  constexpr size_t kCount = 16'000;
  AlignedVector<float> weights(kCount, 2);
  for (size_t row = 0; row < kCount; row += 4) weights[row] = 0;
  for (const double fraction : {0.3, 1.0}) {
    AlignedVector<float> bag_weights(kCount);
    std::vector<uint32_t> rows(kCount + kVectorLanes);
    rows.resize(draw_bag(weights.data(), kCount, fraction, 7, bag_weights.data(), rows.data()));
    std::vector<uint32_t> weighted;
    for (uint32_t row = 0; row < kCount; ++row) {
      if (bag_weights[row] == 2) weighted.push_back(row);
    }
    EXPECT_EQ(rows, weighted);
    const double deviation = std::sqrt(12'000 * fraction * (1 - fraction));
    EXPECT_NEAR(static_cast<double>(rows.size()), 12'000 * fraction, 4 * deviation);
  }
}

}  // namespace
}  // namespace priorfit
