#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "model/trees.h"

namespace priorfit {

/// A gradient (high half) and a Hessian (low half), rounded to integers. One addition sums both,
/// and sums are exact, so they depend on neither row order nor thread count, and a parent's
/// histogram less one child's is precisely the other's. Each tree picks units that keep the sums
/// over all rows within 31 bits.
using Gradient = uint64_t;

constexpr Gradient pack(int32_t gradient, int32_t hessian) {
  return Gradient{static_cast<uint32_t>(gradient)} << 32U | static_cast<uint32_t>(hessian);
}
constexpr int32_t gradient_of(Gradient sum) { return static_cast<int32_t>(sum >> 32U); }
constexpr int32_t hessian_of(Gradient sum) { return static_cast<int32_t>(sum & 0xffffffffU); }

/// The penalties on a leaf's value, in the units of `Gradient`.
struct Penalty {
  float l1 = 0;
  float l2 = 0;

  float shrunk(Gradient sum) const {
    const auto gradient = static_cast<float>(gradient_of(sum));
    return gradient - std::clamp(gradient, -l1, l1);
  }
  /// The Newton step of a leaf with these sums.
  float step(Gradient sum) const {
    return -shrunk(sum) / (static_cast<float>(hessian_of(sum)) + l2);
  }
  /// Twice the loss that this step removes.
  float score(Gradient sum) const { return -shrunk(sum) * step(sum); }
};

/// What a search for one leaf's split needs to know.
struct SplitRules {
  Gradient total = 0;
  Penalty penalty;
  int32_t min_hessian = 1;  ///< Of each child; at least 1.
  float score_to_beat = 0;  ///< By the sum of the children's scores.
};

/// The best split that a search found.
struct SplitChoice {
  float score = 0;  ///< Zero if it found none.
  uint16_t column = 0;
  BinRange range;
  Gradient left = 0;
};

}  // namespace priorfit
