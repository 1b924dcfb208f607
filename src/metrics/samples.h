#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "metrics/metrics.h"

namespace priorfit {

/// Some of the rows of a set of outcomes, in their order.
struct Sample {
  Sample(const Outcomes& all, Rows kept);

  /// `predictions` are for these rows alone.
  Outcomes outcomes(const Matrix& predictions) const {
    return {.target = target,
            .labels = &labels,
            .predictions = &predictions,
            .fold_ends = fold_ends,
            .blocks = blocks};
  }

  Rows rows;
  const TargetSchema* target;
  Labels labels;
  std::vector<size_t> fold_ends;
  Rows blocks;
};

/// Every so many rows, so that a few numbers never take long to fit.
Rows thinned(size_t rows, size_t most);

/// Two samples that share no block, of `most` rows or fewer together. Either may be empty.
std::array<Sample, 2> halves(const Outcomes& outcomes, size_t most);

}  // namespace priorfit
