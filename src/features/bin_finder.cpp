#include "features/bin_finder.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "features/level_counts.h"
#include "features/sorted_sample.h"
#include "table/limits.h"

namespace priorfit {
namespace {

constexpr size_t kColumnsPerCategory = 4;

/// Where each run of equal values ends.
std::vector<size_t> run_ends(std::span<const double> sorted) {
  std::vector<size_t> ends;
  for (size_t i = 1; i <= sorted.size(); ++i) {
    if (i == sorted.size() || sorted[i] != sorted[i - 1]) ends.push_back(i);
  }
  return ends;
}

std::vector<ColumnBins> bin_levels(uint32_t feature, std::span<const double> codes, size_t levels,
                                   const BinOptions& options) {
  const auto [counts, order] = count_levels(codes, levels);
  std::vector<ColumnBins> columns;
  for (size_t rank = 0; rank < std::min(levels, kColumnsPerCategory * options.max_bin); ++rank) {
    if (rank >= 2 && counts[order[rank]] < options.min_data_in_bin) break;
    if (rank % options.max_bin == 0) {
      columns.push_back({.feature = feature, .level_bins = std::vector<uint8_t>(levels)});
    }
    columns.back().level_bins[order[rank]] = static_cast<uint8_t>(1 + rank % options.max_bin);
  }
  return columns;
}

}  // namespace

std::vector<double> find_edges(std::span<const double> values, const BinOptions& options) {
  const std::vector<double> sorted = sorted_sample(values);
  const std::vector<size_t> ends = run_ends(sorted);
  const auto run_size = [&](size_t run) { return ends[run] - (run == 0 ? 0 : ends[run - 1]); };
  const bool crowded = ends.size() > options.max_bin;
  const size_t bins =
      std::clamp<size_t>(sorted.size() / options.min_data_in_bin, 1, options.max_bin);
  const auto is_heavy = [&](size_t run) {
    return crowded && run_size(run) * bins >= sorted.size();
  };

  // The light values share out the bins that the heavy ones leave.
  size_t light_rows = sorted.size();
  size_t light_bins = bins;
  for (size_t run = 0; run < ends.size(); ++run) {
    if (!is_heavy(run)) continue;
    light_rows -= run_size(run);
    --light_bins;
  }
  std::vector<double> edges;
  size_t filled = 0;
  for (size_t run = 0; run + 1 < ends.size() && edges.size() + 1 < options.max_bin; ++run) {
    if (!is_heavy(run)) filled += run_size(run);
    const bool has_share =
        light_bins > 1 && (filled * light_bins >= light_rows || is_heavy(run + 1));
    const bool full = filled >= options.min_data_in_bin && (!crowded || has_share);
    if (!full && !is_heavy(run)) continue;
    const double below = sorted[ends[run] - 1];
    const double above = sorted[ends[run]];
    const double middle = std::midpoint(below, above);
    edges.push_back(middle < above ? middle : below);
    light_rows -= filled;
    if (crowded && !is_heavy(run)) --light_bins;
    filled = 0;
  }
  return edges;
}

Binning fit_binning(const Dataset& data, const BinOptions& options, ThreadPool& pool) {
  const std::vector<Feature> features = data.schema.features();
  std::vector<std::vector<ColumnBins>> found(features.size());
  pool.for_each(features.size(), [&](size_t j) {
    const auto feature = static_cast<uint32_t>(j);
    const std::span<const double> values = data.features.column(j).first(data.training_rows);
    if (features[j].levels > 0) {
      found[j] = bin_levels(feature, values, features[j].levels, options);
    } else {
      found[j].push_back({.feature = feature, .edges = find_edges(values, options)});
    }
  });
  Binning binning;
  size_t spare_columns = kMaxFeatures - features.size();
  for (std::vector<ColumnBins>& columns : found) {
    columns.resize(std::min(columns.size(), 1 + spare_columns));
    spare_columns -= columns.size() - 1;
    std::ranges::move(columns, std::back_inserter(binning.columns));
  }
  return binning;
}

}  // namespace priorfit
