// Both prediction paths against following each split by hand, on random trees.

#include "model/forest.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/random.h"
#include "support/support.h"
#include "table/cells.h"

namespace priorfit {
namespace {

using test::generate;

constexpr size_t kColumns = 9;

void add_random_tree(size_t leaves, bool with_sets, Random& random, Trees& trees) {
  std::vector<BinSet> sets;
  const auto splits = generate(leaves - 1, [&](size_t i) {
    TreeSplit split{.leaf = static_cast<uint16_t>(random.below(i + 1)),
                    .column = static_cast<uint16_t>(random.below(kColumns)),
                    .range = {.low = static_cast<uint8_t>(random.below(2)),
                              .span = static_cast<uint8_t>(random.below(255))}};
    if (with_sets && random.below(3) == 0) {
      for (uint8_t& byte : sets.emplace_back().bytes) byte = static_cast<uint8_t>(random.next());
      split.set = static_cast<uint16_t>(sets.size());
    }
    return split;
  });
  const auto values =
      generate(leaves, [&](size_t) { return static_cast<float>(random.uniform()); });
  trees.push_back({.splits = splits, .values = values, .sets = sets});
}

float follow(TreeView tree, const BinColumns& bins, size_t row) {
  size_t leaf = 0;
  for (size_t i = 0; i < tree.splits.size(); ++i) {
    const TreeSplit& split = tree.splits[i];
    if (split.leaf == leaf && !tree.goes_left(split, bins.column(split.column)[row])) leaf = i + 1;
  }
  return tree.values[leaf];
}

using ForestPrediction = test::EveryTarget;
PRIORFIT_ON_EVERY_TARGET(ForestPrediction);

TEST_P(ForestPrediction, BatchesAndSingleRowsMatchThePlainSumExactly) {
  constexpr size_t kScores = 2;
  for (const size_t rows : {1, 2, 63, 64, 65, 200, 256, 333, 700}) {
    Random random(rows);
    Trees trees;
    for (const size_t leaves : {1, 2, 7, 16, 17, 33, 64, 65, 130, 256, 257, 900, 3, 40}) {
      add_random_tree(leaves, rows % 2 == 1, random, trees);
    }
    const Forest forest(trees, {.base = {0, 0}});
    BinColumns bins;
    bins.reset(rows, kColumns);
    for (size_t j = 0; j < kColumns; ++j) {
      std::generate_n(bins.column(j), rows, [&] { return random.next(); });
    }
    Forest::Scratch scratch;
    Matrix batch;
    forest.predict({.bins = &bins}, scratch, batch);
    for (size_t row = 0; row < rows; ++row) {
      std::vector<float> expected(kScores);
      for (size_t t = 0; t < trees.size(); ++t) {
        expected[t % kScores] += follow(trees[t], bins, row);
      }
      BinColumns alone;
      alone.reset(1, kColumns);
      for (size_t j = 0; j < kColumns; ++j) *alone.column(j) = bins.column(j)[row];
      Matrix single;
      forest.predict({.bins = &alone}, scratch, single);
      for (size_t k = 0; k < kScores; ++k) {
        ASSERT_EQ(batch(row, k), expected[k]) << rows << " rows, row " << row;
        ASSERT_EQ(single(0, k), expected[k]) << rows << " rows, row " << row;
      }
    }
  }
}

TEST(Binning, MatchesABinarySearch) {
  for (size_t edges = 0; edges + 2 <= kMaxBins; ++edges) {
    Random random(edges);
    const ColumnBins column{
        .edges = generate(edges, [](size_t i) { return 2.0 * static_cast<double>(i); })};
    const auto values = generate(
        43, [&](size_t i) { return i % 10 == 0 ? kMissing : random.below(2 * edges + 2) - 1.0; });
    std::vector<uint8_t> bins(values.size());
    column.apply(values, bins.data());
    for (size_t i = 0; i < values.size(); ++i) {
      const auto below = std::ranges::lower_bound(column.edges, values[i]) - column.edges.begin();
      ASSERT_EQ(bins[i], std::isnan(values[i]) ? 0 : below + 1);
    }
  }
}

}  // namespace
}  // namespace priorfit
