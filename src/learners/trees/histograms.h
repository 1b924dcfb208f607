#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/simd.h"
#include "base/thread_pool.h"
#include "learners/trees/kernels/histogram.h"

namespace priorfit {

/// Builds histograms and lends out their memory, which has a limit however wide the table is.
class Histograms {
 public:
  /// Takes back all memory, and prepares for a tree with histograms of `slots`.
  void reset(size_t slots, size_t leaves);

  /// There are always two to be had, provided that nobody keeps one while `scarce()`.
  Gradient* acquire();
  /// Takes back `histogram`, unless it is null, and makes it null.
  void release(Gradient*& histogram);
  bool scarce() const { return free_.size() + (capacity_ - lent_once_) < 2; }

  /// Fills the `columns` of `histogram`, and subtracts them from `parent` if given. Returns the
  /// work, as `BoostingWork::tallied`.
  size_t build(const RowSet& rows, std::span<const HistogramColumn> columns, Gradient* histogram,
               Gradient* parent, ThreadPool& pool);

 private:
  size_t slots_ = 0;
  size_t capacity_ = 0;
  size_t lent_once_ = 0;
  Buffer<Gradient> memory_;
  std::vector<Gradient*> free_;
  AlignedVector<Gradient> tallies_;  ///< For each share of the rows; all zero between builds.
};

}  // namespace priorfit
