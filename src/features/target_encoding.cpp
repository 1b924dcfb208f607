#include "features/target_encoding.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/random.h"
#include "table/splits.h"

namespace priorfit {
namespace {

struct Sums {
  double weight = 0;
  double sum = 0;
  double squares = 0;

  void add(double value, double row_weight) {
    weight += row_weight;
    sum += row_weight * value;
    squares += row_weight * value * value;
  }
  /// Taking rows out again leaves a residue of rounding.
  bool empty() const { return weight < 1e-9; }
  double mean() const { return sum / weight; }
  double variance() const {
    return weight > 1 ? std::max(0.0, squares - sum * mean()) / (weight - 1) : 0;
  }
};

/// The formulas of category_encoders, and TabPrep's.
struct Shrinkage {
  Encoding encoding;
  double smoothing;
  double prior = 0;
  double variance = 0;
  double levels = 0;

  double operator()(const Sums& level) const {
    return level.empty() ? prior : std::lerp(prior, level.mean(), trust(level));
  }

  double trust(const Sums& level) const {
    if (encoding == Encoding::kTarget) return 1 / (1 + std::exp(-(level.weight - 20) / 10));
    if (encoding == Encoding::kJamesStein) {
      const double own = level.variance();
      const bool shrinks = own > 0 && levels > 3;
      return shrinks ? 1 - own / (own + variance) * (levels - 3) / (levels - 1) : 1;
    }
    return level.weight / (level.weight + (encoding == Encoding::kTabPrep ? smoothing : 1));
  }
};

Shrinkage shrinkage_for(Encoding encoding, double smoothing, std::span<const Sums> by_level,
                        const Sums& all) {
  Sums means;
  for (const Sums& level : by_level) {
    if (!level.empty()) means.add(level.mean(), 1);
  }
  return {.encoding = encoding,
          .smoothing = smoothing,
          .prior = encoding == Encoding::kTabPrep && !means.empty() ? means.mean() : all.mean(),
          .variance = all.variance(),
          .levels = means.weight};
}

EncodedLevels from_table(std::vector<float> by_level, float unseen,
                         std::span<const uint32_t> levels) {
  EncodedLevels encoded{.by_level = std::move(by_level), .unseen = unseen};
  encoded.training.reserve(levels.size());
  for (const uint32_t level : levels) {
    encoded.training.push_back(level < encoded.by_level.size() ? encoded.by_level[level] : unseen);
  }
  return encoded;
}

/// An indicator for each of the commonest levels.
std::vector<EncodedLevels> one_hot(std::span<const uint32_t> levels, size_t count) {
  constexpr size_t kMostColumns = 64;
  std::vector<size_t> rows(count);
  for (const uint32_t level : levels) {
    if (level < count) ++rows[level];
  }
  Rows order = row_range(0, count);
  std::ranges::stable_sort(order, std::greater(), [&](uint32_t level) { return rows[level]; });
  std::vector<EncodedLevels> columns;
  for (const uint32_t level : std::span(order).first(std::min(count, kMostColumns))) {
    std::vector<float> indicator(count);
    indicator[level] = 1;
    columns.push_back(from_table(std::move(indicator), 0, levels));
  }
  return columns;
}

}  // namespace

CategoryEncoder::CategoryEncoder(const Dataset& data, const Labels& labels, double scale,
                                 const Rows& training, Encoding encoding, uint64_t seed)
    : encoding_(encoding),
      outputs_(data.schema.target.scores()),
      labels_(labels.take(training)),
      ordered_(encoding == Encoding::kCatBoost || !data.times.empty()),
      order_(row_range(0, training.size())) {
  constexpr uint64_t kParts = 5;
  if (data.schema.target.task == Task::kRegression) {
    // Estimates are floats, which a large offset would swamp.
    const double origin = labels_.values.front() / scale;
    for (double& value : labels_.values) value = value / scale - origin;
  }
  if (encoding < Encoding::kTarget) return;
  std::vector<double> blocks(training.size());
  for (size_t i = 0; i < training.size(); ++i) {
    const uint32_t row = training[i];
    const uint64_t drawn = derive_seed(seed, data.groups.empty() ? row : data.groups[row]) >> 12U;
    const uint64_t part = ordered_ ? drawn : drawn % kParts;
    blocks[i] = data.times.empty() ? static_cast<double>(part) : data.times[row];
  }
  std::ranges::stable_sort(order_, {}, [&](uint32_t i) { return blocks[i]; });
  for (size_t i = 1; i <= order_.size(); ++i) {
    if (i == order_.size() || blocks[order_[i]] != blocks[order_[i - 1]]) block_ends_.push_back(i);
  }
}

EncodedLevels CategoryEncoder::estimate(std::span<const uint32_t> levels, size_t count,
                                        size_t output, double smoothing) const {
  const auto target = [&](size_t row) {
    const double value = labels_.values[row];
    return outputs_ == 1 ? value : static_cast<double>(value == static_cast<double>(output));
  };
  std::vector<Sums> by_level(count);
  const auto tally = [&](std::span<const uint32_t> rows, double sign) {
    for (const uint32_t row : rows) {
      if (levels[row] < count) by_level[levels[row]].add(target(row), sign * labels_.weights[row]);
    }
  };
  tally(order_, 1);
  Sums all;
  for (size_t row = 0; row < levels.size(); ++row) all.add(target(row), labels_.weights[row]);
  const Shrinkage shrink = shrinkage_for(encoding_, smoothing, by_level, all);

  EncodedLevels encoded{.unseen = static_cast<float>(shrink.prior),
                        .training = std::vector<double>(levels.size())};
  encoded.by_level.reserve(count);
  for (const Sums& level : by_level) {
    const bool alone = encoding_ == Encoding::kCatBoost && level.weight <= 1;
    encoded.by_level.push_back(alone ? encoded.unseen : static_cast<float>(shrink(level)));
  }
  if (ordered_) by_level.assign(count, {});
  size_t begin = 0;
  for (const size_t end : block_ends_) {
    const auto block = std::span(order_).first(end).subspan(std::exchange(begin, end));
    if (!ordered_) tally(block, -1);
    for (const uint32_t row : block) {
      encoded.training[row] =
          levels[row] < count ? static_cast<float>(shrink(by_level[levels[row]])) : encoded.unseen;
    }
    tally(block, 1);
  }
  return encoded;
}

std::vector<EncodedLevels> CategoryEncoder::encode(std::span<const uint32_t> levels, size_t count,
                                                   double smoothing) const {
  if (encoding_ == Encoding::kOneHot) return one_hot(levels, count);
  if (encoding_ == Encoding::kOrdinal) {
    const Rows numbers = row_range(1, count + 1);
    return {from_table({numbers.begin(), numbers.end()}, -1, levels)};
  }
  std::vector<EncodedLevels> outputs;
  outputs.reserve(outputs_);
  for (size_t k = 0; k < outputs_; ++k) outputs.push_back(estimate(levels, count, k, smoothing));
  return outputs;
}

std::vector<uint32_t> as_levels(std::span<const double> codes) {
  std::vector<uint32_t> levels(codes.size());
  std::ranges::transform(codes, levels.begin(), [](double code) {
    return code >= 0 ? static_cast<uint32_t>(code) : std::numeric_limits<uint32_t>::max();
  });
  return levels;
}

}  // namespace priorfit
