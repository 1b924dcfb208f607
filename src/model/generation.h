#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "model/scaling.h"

namespace priorfit {

/// How one column is made from the features. Model files store its enumerations by value.
struct Recipe {
  enum class Kind : uint8_t {
    kArithmetic,  ///< The first feature, then each operation with the next. None: a plain copy.
    kLookup,      ///< The value of the features' key among `keys`.
    kGroupRank,   ///< The second feature's rank among the training rows of the first's level.
    kGroupRatio   ///< The second feature over `values` of the first's level.
  };
  enum class Operation : uint8_t { kDivide, kMultiply, kSubtract, kAdd };

  Kind kind = Kind::kArithmetic;
  std::vector<uint32_t> features;
  std::vector<Operation> operations;
  std::vector<uint64_t> keys;  ///< Ascending.
  std::vector<float> values;
  float fallback = 0;              ///< For a key that is not there.
  std::vector<ColumnScale> ranks;  ///< By level.

  void compute(MatrixView table, std::span<double> out) const;
};

/// A hash of each row's `features`, rounded to two decimals. Missing is a value like any other.
std::vector<uint64_t> row_keys(MatrixView table, std::span<const uint32_t> features);

/// The stage that makes new columns from the features.
struct Generation {
  std::vector<Recipe> columns;

  void apply(MatrixView features, Matrix& generated) const;
};

}  // namespace priorfit
