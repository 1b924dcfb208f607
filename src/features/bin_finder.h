#pragma once

#include <compare>
#include <cstddef>

#include "base/thread_pool.h"
#include "model/binning.h"
#include "table/dataset.h"

namespace priorfit {

struct BinOptions {
  size_t max_bin = kMaxBins - 1;  ///< Not counting the bin of missing values.
  size_t min_data_in_bin = 3;

  auto operator<=>(const BinOptions&) const = default;
};

/// The edges of one number's bins.
std::vector<double> find_edges(std::span<const double> values, const BinOptions& options);

/// Chooses bins from the training rows' features; the target plays no part.
///
/// Numbers get bins of about equal counts, and a value that fills a bin gets one to itself.
/// Categories get a bin per level, commonest first. One with more levels than a byte can hold
/// spreads over several columns, each with its own share of them.
Binning fit_binning(const Dataset& data, const BinOptions& options, ThreadPool& pool);

}  // namespace priorfit
