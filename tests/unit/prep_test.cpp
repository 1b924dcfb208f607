#include <cmath>
#include <map>

#include "features/prep/rank_correlation.h"
#include "features/prep/tabprep.h"
#include "model/model_parts.h"
#include "support/support.h"
#include "table/splits.h"

namespace priorfit {
namespace {

using test::generate;

Dataset regression_of(std::vector<double> targets) {
  const size_t rows = targets.size();
  return {.labels = {.values = std::move(targets), .weights = std::vector<double>(rows, 1)}};
}

EncodedLevels encode(const Dataset& data, Encoding encoding, const std::vector<uint32_t>& levels) {
  return CategoryEncoder(data, data.labels, 1, row_range(0, data.rows()), encoding, 0)
      .encode(levels, std::ranges::max(levels) + 1)
      .front();
}

TEST(Encoders, FollowThePublishedFormulas) {
  const Dataset data = regression_of({0, 1, 1, 0, 1});
  const std::vector<uint32_t> levels{0, 0, 0, 0, 1};
  const EncodedLevels tabprep = encode(data, Encoding::kTabPrep, levels);
  EXPECT_FLOAT_EQ(tabprep.unseen, 0.75);
  EXPECT_FLOAT_EQ(tabprep.by_level[0], 9.5F / 14);
  EXPECT_FLOAT_EQ(tabprep.by_level[1], 8.5F / 11);
  EXPECT_FLOAT_EQ(encode(data, Encoding::kMEstimate, levels).by_level[0], 2.6F / 5);
  EXPECT_FLOAT_EQ(encode(data, Encoding::kCatBoost, levels).by_level[1], 0.6F);
  EXPECT_FLOAT_EQ(encode(data, Encoding::kTarget, levels).by_level[1],
                  0.6F + 0.4F / (1 + std::exp(1.9F)));
  // Level 0 has a variance of 2, and the target one of 2.5, in 4 levels.
  EXPECT_FLOAT_EQ(
      encode(regression_of({0, 2, 1, 3, 4}), Encoding::kJamesStein, {0, 0, 1, 2, 3}).by_level[0],
      1 + 2 / 4.5F / 3);
}

TEST(Encoders, NoRowSeesItsOwnTargetItsGroupsOrALaterOne) {
  constexpr size_t kRows = 2000;
  Random random(0);
  const auto levels = generate(kRows, [&](size_t) { return random.below(200); });
  for (const Encoding encoding :
       {Encoding::kTarget, Encoding::kMEstimate, Encoding::kCatBoost, Encoding::kTabPrep}) {
    for (const bool timed : {false, true}) {
      Dataset data = regression_of(generate(kRows, [&](size_t) { return random.uniform(); }));
      data.groups = generate(kRows, [](size_t row) { return static_cast<uint32_t>(row / 4); });
      if (timed) {
        data.times =
            generate(kRows, [](size_t row) { return std::floor(static_cast<double>(row) / 4); });
      }
      const std::vector<double> before = encode(data, encoding, levels).training;
      std::fill_n(&data.labels.values[1000], 4, 5);
      const std::vector<double> after = encode(data, encoding, levels).training;
      const auto largest_change = [&](size_t begin, size_t count) {
        return test::largest_difference(std::span(before).subspan(begin, count),
                                        std::span(after).subspan(begin, count));
      };
      // The prior moves a little, and for all rows alike.
      EXPECT_LT(timed ? largest_change(0, 1004) : largest_change(1000, 4), 0.015);
      EXPECT_GT(largest_change(0, kRows), 0.05);
    }
  }
}

/// By kind, how many columns the generators give. Each that reads no target must be what its recipe
/// computes.
std::map<Recipe::Kind, size_t> count_columns(const Dataset& data, const PrepOptions& options) {
  const CategoryEncoder encoder(data, data.labels, 1, row_range(0, data.rows()), options.encoding,
                                0);
  std::map<Recipe::Kind, size_t> counts;
  generate_columns(data.schema, data.features.view(), encoder, options, 0,
                   [&](const Recipe& recipe, std::span<const double> values) {
                     ++counts[recipe.kind];
                     std::vector<double> computed(values.size());
                     recipe.compute(data.features.view(), computed);
                     EXPECT_EQ(std::ranges::equal(computed, values),
                               recipe.kind != Recipe::Kind::kLookup);
                     return true;
                   });
  return counts;
}

TEST(TabPrep, GeneratesThePublishedNumbersOfColumns) {
  using enum Recipe::Kind;
  Table table = test::random_table({.numbers = 10, .missing = 0, .missing_levels = 0});
  table.add("c4", generate(table.rows(), [](size_t row) { return "v" + std::to_string(row % 4); }));
  const Dataset data = test::dataset_of(table);
  EXPECT_EQ(count_columns(data, {.arithmetic = 225}),
            (std::map<Recipe::Kind, size_t>{{kArithmetic, 235}, {kLookup, 3}}));
  EXPECT_EQ(count_columns(data, {.arithmetic = 2000, .interactions = 100, .group_pairs = 25}),
            (std::map<Recipe::Kind, size_t>{
                {kArithmetic, 2010}, {kLookup, 7}, {kGroupRank, 25}, {kGroupRatio, 25}}));
}

TEST(TabPrep, FindsARatioAndComputesOnlyTheColumnsItUses) {
  Random random(0);
  Table table;
  const auto draw = [&] {
    return generate(1000, [&](size_t) { return 1 + 9 * random.uniform(); });
  };
  const std::vector<double> debt = draw();
  const std::vector<double> income = draw();
  table.add("debt", debt).add("income", income).add("a", draw()).add("b", draw());
  table.add("y", generate(1000, [&](size_t row) -> std::string {
              return debt[row] / income[row] > 1.3 ? "late" : "paid";
            }));
  const Params stumps{{"num_leaves", 2.0}, {"num_iterations", 10.0}};
  const Model model =
      fit(table, {.target = "y", .model = "gbdt-prep", .params = stumps, .folds = 1});
  EXPECT_LT(model.report().validation_loss, 0.005);
  EXPECT_GT(fit(table, {.target = "y", .params = stumps, .folds = 1}).report().validation_loss,
            0.02);
  EXPECT_LE(
      std::get<Generation>(model.parts().graph.steps().front().stage->operation).columns.size(),
      10);
}

TEST(TabPrep, RankCorrelationIsSpearmans) {
  const std::vector<uint8_t> bins{1, 2, 2, 5, 9};
  EXPECT_NEAR(RankCorrelation(std::vector<double>{3, 1, 40, 50, 45})(bins), 0.7182, 1e-4);
  EXPECT_EQ(RankCorrelation(std::vector<double>(5, 1))(bins), 0);
}

}  // namespace
}  // namespace priorfit
