#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "meta/answers.h"

namespace priorfit::meta {

/// Up to here, comparing every pair of rows is faster than sorting them.
constexpr size_t kMostPairedRows = 1536;

/// A pool's validation predictions in one world, laid out to score billions of candidate blends.
/// A blend is the sum of its members' `terms`.
class BlendScorer {
 public:
  BlendScorer(const Answers& world, const Predictions& predictions);

  size_t width() const { return weights_.size(); }
  std::span<const float> terms(size_t config) const {
    return std::span(terms_).subspan(config * width(), width());
  }
  /// Among blends of as many members, it rises with the loss of `sum` with `config` added.
  double score(std::span<const float> sum, size_t config) const;

 private:
  Task kind_;
  /// Of the rows that were drawn. Each class of a binary task fills whole vectors, with the
  /// positive one first.
  std::vector<float> weights_;
  size_t positives_ = 0;
  std::vector<float> terms_;
};

}  // namespace priorfit::meta
