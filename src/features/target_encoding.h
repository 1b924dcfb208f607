#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "table/dataset.h"

namespace priorfit {

/// How a category becomes numbers. From `kTarget` on, they are estimates of its mean target.
enum class Encoding : uint8_t {
  kOneHot,
  kOrdinal,
  kTarget,
  kMEstimate,
  kJamesStein,
  kCatBoost,
  kTabPrep
};
constexpr std::array kEncodings{"one-hot",     "ordinal",  "target", "m-estimate",
                                "james-stein", "catboost", "tabprep"};

/// One output of a category.
struct EncodedLevels {
  std::vector<float> by_level;  ///< From all training rows, for new ones.
  float unseen = 0;
  std::vector<double> training;  ///< For each training row, and never from its own target.
};

/// Encodes categories on one fold's training rows, and sees no others.
///
/// A training row's estimate comes from the other four fifths of the rows, which never split a
/// group. CatBoost's comes from the rows before it in a random order. If rows have times, every
/// estimate comes from earlier ones.
class CategoryEncoder {
 public:
  /// `labels` are those of all rows of `data`. A regression's are divided by `scale`.
  CategoryEncoder(const Dataset& data, const Labels& labels, double scale, const Rows& training,
                  Encoding encoding, uint64_t seed);

  /// `levels` has one for each training row, under `count`; any other is no level. A target
  /// encoding gives one output, or one per class if there are over two. `smoothing` is TabPrep's.
  std::vector<EncodedLevels> encode(std::span<const uint32_t> levels, size_t count,
                                    double smoothing = 10) const;

  const Labels& labels() const { return labels_; }

 private:
  EncodedLevels estimate(std::span<const uint32_t> levels, size_t count, size_t output,
                         double smoothing) const;

  Encoding encoding_;
  size_t outputs_;
  Labels labels_;
  bool ordered_;
  Rows order_;
  std::vector<size_t> block_ends_;  ///< Rows of one block never inform each other.
};

/// Each value as a level's number; one that is missing becomes no level.
std::vector<uint32_t> as_levels(std::span<const double> codes);

}  // namespace priorfit
