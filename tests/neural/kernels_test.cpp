#include "model/neural/kernels/kernels.h"

#include <cmath>

#include "base/random.h"
#include "learners/neural/worker.h"
#include "support/support.h"

namespace priorfit::nn {
namespace {

class Kernels : public test::EveryTarget {
 protected:
  Tensor zeros(const Tensor& shape) { return worker_.hold_zeros(storages_.emplace_back(), shape); }

  template <typename Value>
  Tensor filled(const Tensor& shape, const Value& value) {
    const Tensor tensor = zeros(shape);
    for (size_t row = 0; row < shape.members * shape.rows; ++row) {
      std::generate_n(tensor.row(0, row), shape.columns,
                      [&] { return static_cast<float>(value()); });
    }
    return tensor;
  }

  Worker worker_;
  std::vector<Storage> storages_;
  Random random_{0};
};
PRIORFIT_ON_EVERY_TARGET(Kernels);

TEST_P(Kernels, BothProductsAreThePlainOne) {
  for (int attempt = 0; attempt < 40; ++attempt) {
    const size_t members = 1 + random_.below(3);
    const auto normal = [&] { return random_.normal(); };
    const Tensor a = filled(
        {.members = members, .rows = 1 + random_.below(20), .columns = 1 + random_.below(50)},
        normal);
    const Tensor b = filled({.members = members,
                             .rows = a.stride(),
                             .columns = attempt % 4 == 0 ? 1 : 1 + random_.below(170)},
                            normal);
    const Tensor panels = zeros(b.shape());
    const Tensor predicted = zeros({.members = members, .rows = a.rows, .columns = b.columns});
    const Tensor trained = zeros(predicted.shape());
    cpu::pack_panels(b, panels);
    cpu::multiply_panels({.a = a, .b = panels, .out = predicted});
    worker_.device->multiply({.a = a, .b = b, .out = trained});
    for (size_t row = 0; row < members * a.rows; ++row) {
      for (size_t column = 0; column < b.stride(); ++column) {
        double sum = 0;
        for (size_t i = 0; i < a.columns; ++i) {
          sum += a.row(0, row)[i] * b.row(row / a.rows, i)[column];
        }
        ASSERT_NEAR(predicted.row(0, row)[column], sum, 1e-4);
        ASSERT_NEAR(trained.row(0, row)[column], sum, 1e-4);
      }
    }
  }
}

TEST_P(Kernels, DropoutKeepsTheMeanAndTreatsNumbersIndependently) {
  constexpr size_t kSide = 256;
  const Tensor ones = filled({.rows = kSide, .columns = kSide}, [] { return 1; });
  const Tensor out = zeros({.members = 2, .rows = kSide, .columns = kSide});
  cpu::pointwise({.in = ones, .dropout = 0.25F, .seed = 3, .out = out});
  const std::span<const float> factors(out.row(0), out.size());
  const auto mean_product = [&](size_t lag) {
    double sum = 0;
    for (size_t i = lag; i < factors.size(); ++i) sum += factors[i] * factors[i - lag];
    return sum / static_cast<double>(factors.size() - lag);
  };
  EXPECT_NEAR(mean_product(0), 1 / 0.75, 0.01);
  for (const size_t lag : {size_t{1}, size_t{16}, kSide, 8 * kSide, kSide * kSide}) {
    EXPECT_NEAR(mean_product(lag), 1, 0.02) << lag;
  }
}

}  // namespace
}  // namespace priorfit::nn
