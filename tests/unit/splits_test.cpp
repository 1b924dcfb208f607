#include "table/splits.h"

#include <algorithm>
#include <set>

#include "base/random.h"
#include "support/support.h"
#include "table/duplicates.h"

namespace priorfit {
namespace {

using test::dataset_of;
using test::generate;
using test::random_table;

template <typename Key>
void expect_kept_apart(const Split& split, const Key& key) {
  for (const Fold& fold : split.folds) {
    std::set<double> trained;
    for (const uint32_t row : fold.training) trained.insert(key(row));
    for (const uint32_t row : fold.validation) ASSERT_FALSE(trained.contains(key(row)));
  }
}

Table with_column(Table table, const std::string& name, size_t distinct) {
  Random random(1);
  return table.add(
      name, generate(table.rows(), [&](size_t) -> double { return random.below(distinct); }));
}

TEST(Splits, FoldsPartitionTheRowsAndEachClassEvenly) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const Dataset data = dataset_of(
        random_table({.task = Task::kMulticlass, .rows = 30 + random.below(300), .seed = seed}));
    const size_t folds = 2 + random.below(9);
    const Split split = split_dataset(data, {.folds = folds, .seed = seed});
    ASSERT_EQ(split.folds.size(), folds);
    EXPECT_TRUE(std::ranges::is_permutation(split.validation_rows(), row_range(0, data.rows())));
    expect_kept_apart(split, [](uint32_t row) { return row; });
    for (const double label : {0, 1, 2}) {
      const auto counts = generate(folds, [&](size_t i) {
        return std::ranges::count(data.labels.take(split.folds[i].validation).values, label);
      });
      EXPECT_LE(std::ranges::max(counts) - std::ranges::min(counts), 1);
    }
  }
}

TEST(Splits, GroupsStayTogether) {
  const Dataset data = dataset_of(with_column(random_table({}), "g", 23), {.group = "g"});
  for (const size_t folds : {1, 5, 50}) {
    const Split split = split_dataset(data, {.folds = folds});
    EXPECT_EQ(split.folds.size(), std::min<size_t>(folds, 23));
    expect_kept_apart(split, [&](uint32_t row) { return data.groups[row]; });
  }
}

TEST(Splits, CopiesStayTogether) {
  const Table copied =
      random_table({.rows = 200}).take(generate(600, [](size_t row) { return row % 200; }));
  expect_kept_apart(split_dataset(dataset_of(copied), {.folds = 8}),
                    [](uint32_t row) { return row % 200; });
}

TEST(Splits, RepeatsOfASmallDomainAreSpread) {
  const Table table = random_table(
      {.task = Task::kBinary, .rows = 600, .numbers = 3, .distinct = 5, .categories = false});
  EXPECT_TRUE(group_duplicates(dataset_of(table)).empty());
}

TEST(Splits, TimeOrderValidatesOnLaterRowsAndDeploysARefit) {
  const Dataset data = dataset_of(with_column(random_table({}), "t", 40), {.order_by = "t"});
  for (const size_t folds : {1, 3}) {
    const Split split = split_dataset(data, {.folds = folds});
    ASSERT_EQ(split.folds.size(), folds + 1);
    const auto time = [&](uint32_t row) { return data.times[row]; };
    for (const Fold& fold : std::span(split.folds).first(folds)) {
      EXPECT_LT(time(std::ranges::max(fold.training, {}, time)),
                time(std::ranges::min(fold.validation, {}, time)));
      EXPECT_FALSE(fold.deployed);
    }
    EXPECT_TRUE(split.folds.back().deployed);
    EXPECT_EQ(split.folds.back().training.size(), data.rows());
  }
}

TEST(Splits, AHoldoutNeverTakesAWholeClass) {
  Table table;
  table.add("x", generate(100, [](size_t row) { return 0.5 * static_cast<double>(row); }));
  table.add("y", generate(100, [](size_t row) {
              return "c" + std::to_string(std::min<size_t>(row, 20));
            }));
  const Dataset data = dataset_of(table);
  const std::vector<double> trained =
      data.labels.take(split_dataset(data, {}).folds[0].training).values;
  EXPECT_EQ(std::set(trained.begin(), trained.end()).size(), 21);
}

}  // namespace
}  // namespace priorfit
