#include <algorithm>
#include <cmath>

#include "meta/learnability.h"
#include "meta/priors/draft.h"
#include "meta/priors/functions.h"
#include "meta/priors/matrices.h"
#include "support/support.h"

namespace priorfit::meta {
namespace {

template <typename Draw>
Vector sample_of(const Draw& draw) {
  Vector values(20'000);
  for (float& value : values) value = static_cast<float>(draw());
  return values;
}

TEST(Draws, HaveTheMomentsOfTheirLaws) {
  Draws draws(0);
  for (const auto& shapes :
       {std::pair(0.002, 0.006), std::pair(0.5, 2.0), std::pair(300.0, 100.0)}) {
    const double a = shapes.first;
    const double b = shapes.second;
    const Vector betas = sample_of([&] { return draws.beta(a, b); });
    EXPECT_NEAR(betas.mean(), a / (a + b), 0.01);
    EXPECT_NEAR(column_deviations(betas)[0], std::sqrt(a * b / (a + b + 1)) / (a + b), 0.01);
  }
  const Vector integers = sample_of([&] { return draws.plain().log_integer(2, 33); });
  EXPECT_EQ(integers.maxCoeff(), 32);
  EXPECT_NEAR((integers == 2).cast<float>().mean(), std::log(1.5) / std::log(16.5), 0.01);
}

TEST(Draws, OfOneSettingAreCorrelatedWithinATaskAndUniformOverTasks) {
  uint64_t seed = 0;
  const Vector products = sample_of([&] {
    Draws draws(derive_seed(0, ++seed));
    return (draws.setting("x").value - 0.5) * (draws.setting("x").value - 0.5);
  });
  EXPECT_NEAR(products.mean(), 1.0 / 12, 0.004);  // The variance of the mean that they share.
}

TEST(Priors, WeightsAndMatricesHaveUnitScale) {
  Draws draws(1);
  EXPECT_NEAR(random_weights(draws, 13).square().sum(), 13, 1e-3);
  for (Index kind = 0; kind < kMatrixKinds; ++kind) {
    const Values matrix = random_matrix(draws, 4, 7, kind);
    EXPECT_LT((matrix.square().rowwise().sum() - 1).abs().maxCoeff(), 1e-4) << kind;
  }
}

TEST(Priors, AFourierSumHasTheKernelOfItsFrequencies) {
  Draws draws(2);
  Values x(2, 1);
  x << 0, 1;
  const Values y = fourier_sum(draws, x, draws.normals(1, 1024), 2000);
  EXPECT_NEAR(y.row(0).square().mean(), 1, 0.1);
  EXPECT_NEAR((y.row(0) * y.row(1)).mean(), std::exp(-0.5), 0.1);
}

TEST(Priors, CleaningPullsAnOutlierInToFourDeviationsOfTheRest) {
  Vector values = Draws(3).normals(5000, 1);
  values[0] = 1e4;
  EXPECT_NEAR(cleaned(values)[0], 4, 0.02);
  EXPECT_NEAR(cleaned(values, Clamp::kSoft)[0], 4 + std::log(1e4), 0.4);
}

TEST(Learnability, TellsASignalFromNoise) {
  Random random(4);
  for (const Task kind : {Task::kRegression, Task::kBinary}) {
    for (const double signal : {0.0, 1.0}) {
      MetaTask task{.kind = kind, .features = Matrix(400, 3), .levels = {0, 0, 0}};
      std::ranges::generate(task.features.values(), [&] { return random.normal(); });
      task.target = test::generate(400, [&](size_t row) {
        const double value = signal * task.features(row, 1) + random.normal();
        return kind == Task::kBinary ? static_cast<double>(value > 0) : value;
      });
      EXPECT_EQ(is_learnable(task, random), signal > 0);
    }
  }
}

}  // namespace
}  // namespace priorfit::meta
