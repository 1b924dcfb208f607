#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "learners/trees/kernels/histogram.h"
#include "learners/trees/kernels/row_search.h"
#include "learners/trees/training_bins.h"
#include "learners/trees/tree_params.h"

namespace priorfit {

/// The columns that one tree may split on, laid out for each kind of search.
///
/// Numbers and categories of few levels are *ranged*: they split by a `BinRange`. Categories of
/// many levels are *grouped*: they split by a `BinSet`.
class ColumnPlan {
 public:
  /// Samples the columns of the next tree.
  void draw(const TrainingBins& data, const TreeParams& params, Random& random);
  /// Samples as many for one leaf, among those whose `least` and `most` bins differ.
  void draw_varying(const TrainingBins& data, const TreeParams& params,
                    std::span<const uint8_t> least, std::span<const uint8_t> most, Random& random);

  /// Ranged columns, those with flags first, then grouped ones. With `extra_trees`, ranged columns
  /// have no histogram.
  std::span<const HistogramColumn> histogram_columns() const { return histogram_columns_; }
  std::span<const HistogramColumn> grouped() const { return histogram_columns().subspan(ranged_); }
  /// The numeric columns that have missing values.
  std::span<const HistogramColumn> with_missing() const { return with_missing_; }
  size_t ranged_slots() const { return ranged_slots_; }
  size_t slots() const { return owners_.size() * kSlotGroup; }
  const HistogramColumn& owner_of(size_t slot) const {
    return histogram_columns_[owners_[slot / kSlotGroup]];
  }

  /// The ranged columns.
  ColumnLanes lanes() const;
  /// The most rows for which trying the rows' own bins is cheaper than scanning a histogram.
  size_t small_leaf() const { return small_leaf_; }

 private:
  void sample(size_t columns, double fraction, Random& random);
  void lay_out(const TrainingBins& data, const TreeParams& params);
  void add_ranged(const TrainingBins& data, bool flagged);
  void add_to_histogram(size_t column, size_t bins, bool cumulative, FlagRange flags);

  std::vector<uint32_t> shuffled_;
  std::vector<uint8_t> sampled_;
  std::vector<HistogramColumn> histogram_columns_;
  std::vector<HistogramColumn> with_missing_;
  std::vector<uint16_t> owners_;  ///< Of each group of slots.
  size_t ranged_ = 0;
  size_t ranged_slots_ = 0;
  std::vector<uint8_t> tests_;
  std::vector<uint8_t> one_hot_;
  std::vector<uint8_t> has_missing_;
  size_t small_leaf_ = 0;
};

}  // namespace priorfit
