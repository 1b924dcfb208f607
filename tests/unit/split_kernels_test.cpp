// Each search kernel against a plain loop over rows, on random leaves.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/random.h"
#include "base/simd.h"
#include "learners/trees/kernels/histogram.h"
#include "learners/trees/kernels/partition.h"
#include "learners/trees/kernels/row_search.h"
#include "learners/trees/training_bins.h"
#include "support/support.h"
#include "table/splits.h"

namespace priorfit {
namespace {

using test::generate;

constexpr uint64_t kCases = 60;

/// A random leaf of a random table.
struct RandomLeaf {
  RandomLeaf(uint64_t seed, size_t most_rows) : random(seed), columns(1 + random.below(70)) {
    const size_t table_rows = 2 * (size_t{2} + random.below(most_rows - 1));
    bins.resize(table_rows * columns + kVectorBytes);
    for (auto* lane : {&tests, &one_hot, &has_missing}) {
      lane->resize(round_up(columns, kVectorLanes));
    }
    for (size_t j = 0; j < columns; ++j) {
      const size_t count = 3 + random.below(j % 2 == 0 ? 253 : 5);
      bin_counts.push_back(count);
      one_hot[j] = random.below(4) == 0 ? 1 : 0;
      has_missing[j] = random.below(2);
      tests[j] = random.below(5) == 0 ? 0 : count - 2 + one_hot[j] + has_missing[j];
      for (size_t row = 0; row < table_rows; ++row) {
        bins[row * columns + j] =
            has_missing[j] != 0 && random.below(5) == 0 ? 0 : 1 + random.below(count - 1);
      }
    }
    gradients = generate(table_rows, [&](size_t) {
      return pack(static_cast<int32_t>(random.below(200'000)) - 100'000,
                  1 + static_cast<int32_t>(random.below(50'000)));
    });
    rows = generate(table_rows / 2,
                    [&](size_t i) { return static_cast<uint32_t>(2 * i + random.below(2)); });
    for (const uint32_t row : rows) rules.total += gradients[row];
    rules.penalty = {.l1 = static_cast<float>(random.below(3) * 9000),
                     .l2 = static_cast<float>(random.below(3) * 20'000)};
    rules.min_hessian = 1 + static_cast<int32_t>(random.below(60'000));
    rules.score_to_beat = rules.penalty.score(rules.total);
    rows.resize(rows.size() + kLookahead);
  }

  RowSet set() const {
    return {.rows = std::span(rows).first(rows.size() - kLookahead),
            .bins = bins.data(),
            .stride = columns,
            .gradients = gradients.data(),
            .prefetch = columns % 2 == 0};
  }
  ColumnLanes lanes() const {
    return {.size = tests.size(),
            .tests = tests.data(),
            .one_hot = one_hot.data(),
            .has_missing = has_missing.data()};
  }

  Gradient sum(size_t column, size_t low, size_t high) const {
    Gradient total = 0;
    for (const uint32_t row : set().rows) {
      const uint8_t bin = bins[row * columns + column];
      if (bin >= low && bin <= high) total += gradients[row];
    }
    return total;
  }

  double score(Gradient left) const {
    double both = 0;
    for (const Gradient side : {left, rules.total - left}) {
      if (hessian_of(side) < rules.min_hessian) return 0;
      const double shrunk = std::max(0.0, std::abs(gradient_of(side)) - double{rules.penalty.l1});
      both += shrunk * shrunk / (hessian_of(side) + double{rules.penalty.l2});
    }
    return both > rules.score_to_beat ? both : 0;
  }

  double best_score() const {
    double best = 0;
    for (size_t j = 0; j < columns; ++j) {
      for (size_t bin = 0; bin < bin_counts[j] && tests[j] != 0; ++bin) {
        best = std::max({best, score(sum(j, one_hot[j] != 0 ? bin : 0, bin)),
                         score(sum(j, one_hot[j] != 0 ? bin : 1, bin))});
      }
    }
    return best;
  }

  void expect_best(const SplitChoice& choice, double best) const {
    EXPECT_NEAR(choice.score, best, 1e-5 * best);
    if (choice.score == 0) return;
    EXPECT_EQ(choice.left,
              sum(choice.column, choice.range.low, choice.range.low + choice.range.span));
    EXPECT_NEAR(score(choice.left), best, 1e-5 * best);
  }

  Random random;
  size_t columns;
  std::vector<size_t> bin_counts;
  std::vector<uint8_t> bins, tests, one_hot, has_missing;
  std::vector<Gradient> gradients;
  std::vector<uint32_t> rows;
  SplitRules rules;
};

using SplitKernels = test::EveryTarget;
PRIORFIT_ON_EVERY_TARGET(SplitKernels);

TEST_P(SplitKernels, HistogramsHoldEachSplitsLeftSumAndYieldTheBest) {
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    SCOPED_TRACE(seed);
    const RandomLeaf leaf(seed, seed == 0 ? 3000 : 150);
    std::vector<HistogramColumn> columns;
    std::vector<HistogramColumn> with_missing;
    uint32_t slots = 0;
    for (uint32_t j = 0; j < leaf.columns; ++j) {
      if (leaf.tests[j] == 0) continue;
      const auto size = static_cast<uint32_t>(round_up(leaf.bin_counts[j], kSlotGroup));
      columns.push_back(
          {.column = j, .first_slot = slots, .slots = size, .cumulative = leaf.one_hot[j] == 0});
      if (columns.back().cumulative) with_missing.push_back(columns.back());
      slots += size;
    }
    AlignedVector<Gradient> tallies(columns.size() * kTallyStride);
    AlignedVector<Gradient> histogram(slots);
    AlignedVector<Gradient> parent(slots, leaf.rules.total);
    tally_rows(leaf.set(), columns, tallies.data());
    collect_tallies(columns, tallies.data(), histogram.data(), parent.data());
    EXPECT_EQ(std::ranges::count(tallies, 0U), std::ssize(tallies));

    const SlotChoice best = best_slot(histogram.data(), slots, with_missing, leaf.rules);
    SplitChoice choice{.score = best.score};
    for (const HistogramColumn& column : columns) {
      for (size_t bin = 0; bin < column.slots; ++bin) {
        const size_t slot = column.first_slot + bin;
        ASSERT_EQ(histogram[slot], leaf.sum(column.column, column.cumulative ? 0 : bin, bin));
        ASSERT_EQ(parent[slot], leaf.rules.total - histogram[slot]);
        if (slot != best.slot) continue;
        const size_t low = column.cumulative ? size_t{best.missing_right} : bin;
        choice.column = column.column;
        choice.range = {.low = static_cast<uint8_t>(low), .span = static_cast<uint8_t>(bin - low)};
        choice.left = leaf.sum(column.column, low, bin);
      }
    }
    leaf.expect_best(choice, leaf.best_score());
  }
}

TEST_P(SplitKernels, FlagsTallyAsBinsDo) {
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    Random random(seed);
    const size_t rows = 2 + random.below(100);
    Binning binning{.columns = generate(1 + random.below(90), [&](size_t) {
                      return ColumnBins{.edges = std::vector<double>(random.below(9))};
                    })};
    BinColumns bins;
    bins.reset(rows, binning.columns.size());
    for (size_t j = 0; j < bins.columns(); ++j) {
      const size_t first = random.below(2);
      std::generate_n(bins.column(j), rows,
                      [&] { return first + random.below(binning.columns[j].bins() - first); });
    }
    ThreadPool pool(1);
    const TrainingBins data(binning, bins, pool);
    std::vector<HistogramColumn> columns;
    for (uint32_t j = 0; j < bins.columns(); ++j) {
      if (data.columns[j].flags.count > 0 && random.below(4) > 0) {
        columns.push_back({.column = j, .flags = data.columns[j].flags});
      }
    }
    const auto gradients = generate(
        rows, [&](size_t) { return pack(static_cast<int32_t>(random.below(99)) - 50, 7); });
    const Rows leaf = row_range(rows / 3, rows);
    const RowSet set{.rows = leaf,
                     .bins = data.by_row.data(),
                     .stride = data.row_stride,
                     .flags = data.flags.data(),
                     .flag_stride = data.flag_stride,
                     .gradients = gradients.data()};
    std::vector<Gradient> expected(columns.size() * kTallyStride);
    std::vector<Gradient> tallies = expected;
    tally_rows(set, columns, expected.data());
    tally_flags(set, columns, tallies.data());
    ASSERT_EQ(tallies, expected) << seed;
  }
}

TEST_P(SplitKernels, SmallLeavesFindTheBestSplitWithoutAHistogram) {
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    SCOPED_TRACE(seed);
    const RandomLeaf leaf(seed, kMaxSmallLeaf);
    leaf.expect_best(best_row_split(leaf.set(), leaf.lanes(), leaf.rules), leaf.best_score());
  }
}

TEST_P(SplitKernels, RandomTestsAreValidAndTheBestOneWins) {
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    SCOPED_TRACE(seed);
    const RandomLeaf leaf(seed, 200);
    const size_t size = leaf.tests.size();
    AlignedVector<int32_t> memory(4 * size);
    const LaneTests tests{.size = size, .low = memory.data(), .span = &memory[size]};
    draw_tests(leaf.lanes(), static_cast<uint32_t>(seed), tests);
    sum_passing_rows(leaf.set(), tests, &memory[2 * size]);
    std::vector<uint8_t> offered = leaf.tests;
    const SplitChoice choice = best_test(tests, &memory[2 * size], leaf.rules, offered.data());
    double best = 0;
    for (size_t j = 0; j < leaf.columns; ++j) {
      ASSERT_EQ(tests.span[j] < 0, leaf.tests[j] == 0);
      if (leaf.tests[j] == 0) continue;
      const size_t high = tests.low[j] + tests.span[j];
      EXPECT_LT(high, leaf.bin_counts[j] - 1 + leaf.one_hot[j]);
      EXPECT_GE(high + leaf.has_missing[j], 1);
      const double score = leaf.score(leaf.sum(j, tests.low[j], high));
      EXPECT_EQ(offered[j], score > 0 ? leaf.tests[j] : 0);
      best = std::max(best, score);
    }
    leaf.expect_best(choice, best);
  }
}

TEST_P(SplitKernels, LevelsAreRankedByMeanGradient) {
  constexpr int32_t kLeast = 300;
  constexpr float kSmoothing = 50;
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    Random random(seed);
    AlignedVector<Gradient> levels(kSlotGroup * (1 + random.below(kMaxBins / kSlotGroup)));
    for (Gradient& level : levels) {
      level = pack(static_cast<int32_t>(random.below(2000)) - 1000,
                   static_cast<int32_t>(random.below(1000)));
    }
    const auto mean = [&](uint8_t bin) {
      return gradient_of(levels[bin]) / (hessian_of(levels[bin]) + double{kSmoothing});
    };
    std::vector<uint8_t> expected;
    for (size_t bin = 1; bin < levels.size(); ++bin) {
      if (hessian_of(levels[bin]) >= kLeast) expected.push_back(bin);
    }
    std::array<int32_t, kMaxBins + kVectorLanes> order{};
    std::vector<uint8_t> ranked(order.size());
    ranked.resize(rank_levels(levels, kLeast, kSmoothing, order.data()));
    std::copy_n(order.begin(), ranked.size(), ranked.begin());
    EXPECT_TRUE(std::ranges::is_permutation(ranked, expected));
    for (size_t i = 1; i < ranked.size(); ++i) {
      EXPECT_LE(mean(ranked[i - 1]), mean(ranked[i]) + 1e-4);
    }
  }
}

TEST_P(SplitKernels, PartitionIsStable) {
  for (uint64_t seed = 0; seed < 4 * kCases; ++seed) {
    Random random(seed);
    const auto bins = generate(2000 + 2 * kVectorBytes,
                               [&](size_t) { return static_cast<uint8_t>(random.next()); });
    const size_t gap = 1 + random.below(10);
    auto rows = generate(random.below(200), [&](size_t i) {
      return static_cast<uint32_t>(gap * i + random.below(gap));
    });
    BinSet set;
    for (size_t i = 0; i < 150; ++i) set.insert(static_cast<uint8_t>(random.next()));
    const auto low = static_cast<uint8_t>(random.below(3));
    const ColumnTest test{
        .bins = bins.data(),
        .range = {.low = low, .span = static_cast<uint8_t>(random.below(256 - low))},
        .set = seed % 2 == 0 ? &set : nullptr};
    std::vector<uint32_t> expected = rows;
    const auto failed = std::ranges::stable_partition(expected, [&](uint32_t row) {
      return test.set != nullptr ? set.contains(bins[row]) : test.range.contains(bins[row]);
    });
    std::vector<uint32_t> right(rows.size());
    const size_t passed = partition_rows(rows, test, right.data());
    ASSERT_EQ(passed, rows.size() - failed.size());
    std::copy_n(right.begin(), failed.size(), rows.data() + passed);
    EXPECT_EQ(rows, expected);
  }
}

}  // namespace
}  // namespace priorfit
