#include <xxhash.h>

#include <cstring>

#include "base/random.h"
#include "support/support.h"

namespace priorfit {
namespace {

using test::random_table;
using test::rejects;

class ModelFile : public testing::Test {
 protected:
  const Table table_ = random_table({.task = Task::kMulticlass, .rows = 120, .distinct = 10});
  const std::string bytes_ =
      fit(table_, {.target = "y", .portfolio = {trees(), network()}, .folds = 2}).to_bytes();

 private:
  static Config trees() {
    return {.params = {{"num_iterations", 3.0}, {"min_data_per_group", 2.0}, {"cat_smooth", 1.0}}};
  }
  static Config network() {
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

TEST_F(ModelFile, DamageUnderAGoodChecksumIsRefusedOrHarmless) {
  const FitReport report = load_bytes(bytes_).report();
  ASSERT_GT(std::ranges::min(report.trials, {}, &TrialReport::weight).weight, 0);
  Random random(0);
  size_t refused = 0;
  for (int attempt = 0; attempt < 3000; ++attempt) {
    std::string damaged = bytes_;
    const size_t checked = damaged.size() - sizeof(uint64_t);
    damaged[random.below(checked)] = static_cast<char>(random.next());
    const uint64_t checksum = XXH3_64bits(damaged.data(), checked);
    std::memcpy(&damaged[checked], &checksum, sizeof checksum);
    try {
      ASSERT_EQ(load_bytes(damaged).predict(table_).rows(), table_.rows());
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 300);
}

}  // namespace
}  // namespace priorfit
