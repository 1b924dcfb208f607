#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "model/binning.h"
#include "model/trees.h"

namespace priorfit {

/// The rows that trees score: their bins and, for linear leaves, their features.
struct TreeRows {
  const BinColumns* bins;
  MatrixView features;
  std::span<const uint32_t> ids;  ///< Each row's position in `features`; empty if it is its own.
};

/// What leaves hold when one number is not enough. A leaf's value is then its position here.
struct LeafTable {
  /// A linear model of some features. A row that lacks one of them gets `constant`.
  struct Line {
    float constant = 0;
    float intercept = 0;
    uint32_t first_term = 0;
    uint32_t terms = 0;
  };
  struct Term {
    uint64_t feature = 0;
    double centre = 0;
    double slope = 0;
  };

  size_t width = 0;            ///< Of `vectors`.
  std::vector<float> vectors;  ///< A value for each score.
  std::vector<Line> lines;
  std::vector<Term> terms;

  bool empty() const { return width == 0 && lines.empty(); }
  size_t size() const { return width == 0 ? lines.size() : vectors.size() / width; }

  /// The first `count` lines, if there are any.
  LeafTable first_lines(size_t count) const;

  /// Adds `entry` to one row's `*score`; a vector goes to every `stride`-th number from there.
  void add(float entry, const TreeRows& rows, size_t row, float* score, size_t stride) const;
  /// The same for all rows, with the entries that `tree` gives them. It takes plain trees too.
  void add(TreeView tree, const TreeRows& rows, std::vector<float>& scratch, float* scores,
           size_t stride) const;
};

}  // namespace priorfit
