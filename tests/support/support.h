#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "priorfit/priorfit.h"
#include "table/dataset.h"

namespace priorfit::test {

struct TableShape {
  Task task = Task::kRegression;
  size_t rows = 500;
  size_t numbers = 5;
  size_t distinct = 1000;  ///< Values that each number can take.
  bool categories = true;  ///< One of 3 levels and one of 30.
  double missing = 0.1;    ///< In every other number.
  double missing_levels = 0.1;
  uint64_t seed = 0;
};

/// Random features, and a noisy target "y" that depends on most of them in a way that is the same
/// for every seed.
Table random_table(const TableShape& shape);

Dataset dataset_of(const Table& table, FitOptions options = {});

Column text_column(std::string name, const std::vector<std::string>& cells);

/// `make(0)` to `make(count - 1)`.
template <typename Make>
auto generate(size_t count, const Make& make) {
  std::vector<decltype(make(count))> values;
  values.reserve(count);
  for (size_t i = 0; i < count; ++i) values.push_back(make(i));
  return values;
}

/// Passes if `action` throws InputError with `part` in its message.
testing::AssertionResult rejects(const std::function<void()>& action, std::string_view part);

inline double test_loss(const Model& model, const Table& table) {
  return evaluate(model, table).scores.front().loss;
}

double largest_difference(std::span<const double> a, std::span<const double> b);

/// Runs a test once for each instruction set that is compiled in and that this machine has.
class EveryTarget : public testing::TestWithParam<int64_t> {
 public:
  static std::vector<int64_t> targets();
  static std::string name(const testing::TestParamInfo<int64_t>& info);

 protected:
  void SetUp() override;
  void TearDown() override;
};

#define PRIORFIT_ON_EVERY_TARGET(Suite) \
  INSTANTIATE_TEST_SUITE_P(Simd, Suite, testing::ValuesIn(Suite::targets()), Suite::name)

}  // namespace priorfit::test
