#include <cmath>
#include <numeric>

#include "base/random.h"
#include "features/piece_edges.h"
#include "features/scaling_finder.h"
#include "support/support.h"
#include "table/cells.h"

namespace priorfit {
namespace {

using test::generate;

ScaledInputs scaling_of(Table table, ScalingMethod method = ScalingMethod::kQuantile) {
  table.add("y", generate(table.rows(), [](size_t row) { return std::sqrt(row); }));
  ThreadPool pool(1);
  return fit_scaling(test::dataset_of(table), method, pool);
}

TEST(Scaling, QuantilesMakeASkewedColumnNormal) {
  Random random(0);
  Table table;
  table.add("x", generate(20'000, [&](size_t) { return std::exp(3 * random.normal()); }));
  const ColumnScale scale = scaling_of(table).scaling.columns.at(0);
  for (const double score : {-2.0, -0.5, 0.0, 1.0, 2.0}) {
    EXPECT_NEAR(scale(std::exp(3 * score)), score, 0.05);
  }
}

TEST(Scaling, IsMonotoneAndBoundedOnAnyColumn) {
  Random random(0);
  for (int attempt = 0; attempt < 200; ++attempt) {
    const double unit = std::pow(10, 600 * random.uniform() - 300);
    const double ties = random.uniform();
    std::vector<double> values = generate(5 + random.below(300), [&](size_t row) {
      return row > 3 && random.uniform() < ties ? 0 : unit * std::pow(random.normal(), 5);
    });
    Table table;
    table.add("x", values);
    const ColumnScale scale =
        scaling_of(table, static_cast<ScalingMethod>(attempt % 2)).scaling.columns.at(0);
    values.insert(values.end(), {-1.7e308, 1.7e308});
    std::ranges::sort(values);
    std::ranges::transform(values, values.begin(), std::cref(scale));
    ASSERT_TRUE(std::ranges::is_sorted(values));
    ASSERT_GT(values.back() - values.front(), 0.5);
    ASSERT_LT(std::max(-values.front(), values.back()), 5);
  }
}

TEST(Scaling, SortsColumnsIntoNumbersFlagsAndLevels) {
  Table table;
  table.add("kind", generate(400, [](size_t row) {
              return "k" + std::to_string(row < 300 ? row % 20 : row);
            }));
  table.add("pair", generate(400, [](size_t row) { return row % 2 == 0 ? 3.5 : 7; }));
  table.add("gaps",
            generate(400, [](size_t row) { return row % 5 == 0 ? kMissing : std::sin(row); }));
  const auto [scaling, inputs] = scaling_of(table);
  EXPECT_EQ(inputs.numbers, 1);
  EXPECT_EQ(inputs.flags, 2);
  EXPECT_EQ(inputs.levels, std::vector<uint32_t>{21});  // The 100 rare levels share one.
  EXPECT_EQ(scaling.columns.at(0)(kMissing), 0);
  EXPECT_EQ(scaling.columns.at(2)(kMissing), 1);
  EXPECT_EQ(scaling.columns.at(2)(0.3), 0);
  EXPECT_EQ(scaling.columns.at(3)(kMissing), 20);
}

TEST(PieceEdges, QuantilesAreDistinct) {
  EXPECT_EQ(quantile_edges(std::vector<double>{4, 0, 0, 0, 2}, 4), (std::vector<double>{0, 2, 4}));
}

TEST(PieceEdges, ATreeCutsWhereTheTargetChanges) {
  const auto level = [](size_t row) {
    return static_cast<uint32_t>(row >= 300) + 2 * static_cast<uint32_t>(row >= 700);
  };
  const auto values = generate(1000, [&](size_t row) {
    return Observation{.value = static_cast<double>(row), .amount = 1.0 * level(row)};
  });
  const auto classes = generate(1000, [&](size_t row) {
    return Observation{.value = static_cast<double>(row), .amount = 1, .channel = level(row)};
  });
  EXPECT_EQ(tree_edges(values, 1, 48), (std::vector<double>{0, 299.5, 699.5, 999}));
  EXPECT_EQ(tree_edges(classes, 4, 48), tree_edges(values, 1, 48));
  EXPECT_EQ(tree_edges(values, 1, 2), (std::vector<double>{0, 699.5, 999}));
}

}  // namespace
}  // namespace priorfit
