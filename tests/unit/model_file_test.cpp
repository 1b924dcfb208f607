#include <xxhash.h>

#include <fmt/format.h>
#include <cstring>

#include "base/random.h"
#include "model/description.h"
#include "support/support.h"

namespace priorfit {
namespace {

using test::random_table;
using test::rejects;

Table small_table() {
  return random_table({.task = Task::kMulticlass, .rows = 120, .distinct = 10});
}

Config trees() {
  return {.params = {{"num_iterations", 3.0}, {"min_data_per_group", 2.0}, {"cat_smooth", 1.0}}};
}

Config network() {
  return {.family = "tabm",
          .params = {{"layers", "ensemble_view:2 linear_batch_ensemble:4 batch_norm_ensemble"},
                     {"embedding", "piecewise"},
                     {"embedding_size", 2.0},
                     {"bins", 3.0},
                     {"max_one_hot", 8.0},
                     {"category_size", 2.0},
                     {"epochs", 20.0},
                     {"learning_rate", 0.01}}};
}

class ModelFile : public testing::Test {
 protected:
  const std::string bytes_ =
      fit(small_table(), {.target = "y", .portfolio = {trees()}, .folds = 2}).to_bytes();
};

TEST_F(ModelFile, EveryTruncationIsRefused) {
  for (size_t size = 1; size < bytes_.size(); ++size) {
    ASSERT_TRUE(rejects([&] { load_bytes(bytes_.substr(0, size)); }, "truncated")) << size;
  }
}

TEST_F(ModelFile, EveryChangedByteIsRefused) {
  for (size_t i = 0; i < bytes_.size(); ++i) {
    std::string damaged = bytes_;
    ++damaged[i];
    ASSERT_TRUE(rejects([&] { load_bytes(damaged); }, "model file")) << i;
  }
}

TEST_F(ModelFile, ANewerVersionSaysSo) {
  std::string newer = bytes_;
  newer[8] = 99;
  EXPECT_TRUE(rejects([&] { load_bytes(newer); }, "format version 99, which is newer"));
}

class EveryStage : public testing::TestWithParam<Config> {};
INSTANTIATE_TEST_SUITE_P(
    ModelFile, EveryStage,
    testing::Values(
        trees(), Config{.params = {{"num_iterations", 3.0}, {"linear_tree", true}}},
        Config{
            .family = "gbdt-prep",
            .params = {{"num_iterations", 3.0}, {"oafe_max_feats", 4.0}, {"rsfc_n_subsets", 3.0}}},
        Config{.family = "forest", .params = {{"n_estimators", 2.0}, {"min_samples_leaf", 9.0}}},
        Config{.family = "linear", .params = {{"C", 1.0}}},
        Config{.family = "svm", .params = {{"max_rows", 12.0}, {"encoder", "ordinal"}}}, network()),
    [](const auto& info) { return "config" + std::to_string(info.index); });

void expect_damage_refused_or_harmless(const Table& table, const FitOptions& options) {
  const std::string bytes = fit(table, options).to_bytes();
  Random random(0);
  size_t refused = 0;
  for (int attempt = 0; attempt < 1500; ++attempt) {
    std::string damaged = bytes;
    const size_t checked = damaged.size() - sizeof(uint64_t);
    damaged[random.below(checked)] = static_cast<char>(random.next());
    const uint64_t checksum = XXH3_64bits(damaged.data(), checked);
    std::memcpy(&damaged[checked], &checksum, sizeof checksum);
    try {
      const Model model = load_bytes(damaged);
      const bool bounds = model.schema().target.task == Task::kRegression;
      ASSERT_EQ(
          model.predict(table, {.interval = bounds ? std::optional(0.8) : std::nullopt}).rows(),
          table.rows());
      ASSERT_FALSE(to_line(describe(model)).empty());
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_P(EveryStage, DamageUnderAGoodChecksumIsRefusedOrHarmless) {
  expect_damage_refused_or_harmless(small_table(),
                                    {.target = "y", .portfolio = {GetParam()}, .folds = 2});
}

TEST(ModelFileOfText, DamageUnderAGoodChecksumIsRefusedOrHarmless) {
  Table table = random_table({.rows = 120, .distinct = 10});
  table.add(test::text_column("note", test::generate(120, [](size_t row) {
                                return fmt::format("word{} and item{}", row % 5, row % 7);
                              })));
  expect_damage_refused_or_harmless(table, {.target = "y",
                                            .types = {{"note", ColumnType::kText}},
                                            .portfolio = {trees(), {.family = "text-simple"}},
                                            .folds = 2});
}

}  // namespace
}  // namespace priorfit
