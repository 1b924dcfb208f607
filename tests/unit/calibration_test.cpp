#include "metrics/calibration.h"

#include <cmath>

#include "base/random.h"
#include "support/support.h"

namespace priorfit {
namespace {

/// Labels drawn from known probabilities, and predictions whose logits are `sharpness` times those.
struct Sample {
  Sample(double sharpness, double shift, uint64_t seed) : predictions(4000, 2) {
    Random random(seed);
    for (size_t row = 0; row < predictions.rows(); ++row) {
      const double logit = shift + 1.5 * random.normal();
      labels.values.push_back(random.uniform() < 1 / (1 + std::exp(-logit)) ? 1 : 0);
      labels.weights.push_back(1);
      predictions(row, 0) = sharpness * logit;
    }
    apply_link(Link::kSigmoid, predictions);
  }

  Outcomes outcomes() const {
    return {.target = &target, .labels = &labels, .predictions = &predictions};
  }

  TargetSchema target{.task = Task::kBinary, .classes = {"no", "yes"}, .positive_class = 1};
  Labels labels;
  Matrix predictions;
};

TEST(Calibration, MendsOverconfidenceAndSeldomTouchesTheTruth) {
  size_t calibrated = 0;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    EXPECT_NEAR(calibrate(Sample(2, 0, seed).outcomes()).value_or(Calibration()).readout.scale, 0.5,
                0.06);
    const auto needless = calibrate(Sample(1, 0, seed).outcomes());
    calibrated += needless ? 1 : 0;
    EXPECT_NEAR(needless.value_or(Calibration()).readout.scale, 1, 0.12);
  }
  EXPECT_LE(calibrated, 2);
}

TEST(Calibration, NeverReversesTheOrder) {
  const Sample backwards(-1, 0, 0);
  EXPECT_GT(fit_readout(scores_behind(backwards.predictions.view()), backwards.labels).scale, 0);
}

TEST(Threshold, MovesForARareClassAndSeldomForAccuracy) {
  size_t needless = 0;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Sample rare(1, -3, seed);
    EXPECT_GT(tune_class_factors(find_metric("f1", Task::kBinary), rare.outcomes()).at(1), 2);
    needless +=
        tune_class_factors(find_metric("accuracy", Task::kBinary), Sample(1, 0, seed).outcomes())
            .size() /
        2;
  }
  EXPECT_LE(needless, 2);
}

}  // namespace
}  // namespace priorfit
