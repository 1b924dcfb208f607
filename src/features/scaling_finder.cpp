#include "features/scaling_finder.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "features/level_counts.h"
#include "features/sorted_sample.h"

namespace priorfit {
namespace {

/// Knots at even steps of the normal score. A run of equal values gets the mean score of its rows.
void add_normal_scores(std::span<const double> sorted, ColumnScale& scale) {
  const size_t steps = std::clamp<size_t>(sorted.size() / 30, 16, 256);
  const auto rows = static_cast<double>(sorted.size());
  const double extreme = std::sqrt(2 * std::log(rows / 2) - std::log(std::log(rows)));
  double run_density = 0;
  for (size_t i = 0; i <= steps; ++i) {
    const double score = extreme * (2 * static_cast<double>(i) / static_cast<double>(steps) - 1);
    const double below = std::erfc(-score / std::numbers::sqrt2) / 2;
    const double knot = quantile(sorted, i == 0 || i == steps ? std::round(below) : below);
    if (scale.knots.empty() || knot > scale.knots.back()) {
      scale.knots.push_back(knot);
      scale.values.push_back(0);
      run_density = 0;
    }
    const double density = std::exp(-score * score / 2);
    run_density += density;
    scale.values.back() +=
        static_cast<float>((score - scale.values.back()) * density / run_density);
  }
}

/// Knots at even steps of z / √(1 + z² / 9), where z counts interquartile ranges from the median.
void add_robust_scores(std::span<const double> sorted, ColumnScale& scale) {
  constexpr int kSteps = 48;
  constexpr double kBound = 3;
  const double median = quantile(sorted, 0.5);
  double half_range = quantile(sorted, 0.75) / 2 - quantile(sorted, 0.25) / 2;
  if (half_range == 0) half_range = sorted.back() / 4 - sorted.front() / 4;
  for (int i = 1 - kSteps; i < kSteps; ++i) {
    const double bent = static_cast<double>(i) / kSteps;
    const double knot = median + half_range * (2 * kBound * bent / std::sqrt(1 - bent * bent));
    if (std::isfinite(knot) && (scale.knots.empty() || knot > scale.knots.back())) {
      scale.knots.push_back(knot);
      scale.values.push_back(static_cast<float>(kBound * bent));
    }
  }
}

void add_standard_scores(std::span<const double> sorted, ColumnScale& scale) {
  constexpr double kBound = 1000;
  const double unit = std::max(std::abs(sorted.front()), std::abs(sorted.back()));
  const auto rows = static_cast<double>(sorted.size());
  double mean = 0;
  for (const double value : sorted) mean += value / unit / rows;
  double variance = 0;
  for (const double value : sorted) {
    variance += (value / unit - mean) * (value / unit - mean) / rows;
  }
  for (const double score : {-kBound, kBound}) {
    const double knot =
        std::clamp(unit * (mean + score * std::sqrt(variance)),
                   std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max());
    scale.knots.push_back(knot);
    scale.values.push_back(static_cast<float>((knot / unit - mean) / std::sqrt(variance)));
  }
}

struct FeatureScales {
  std::optional<ColumnScale> number;
  std::vector<ColumnScale> flags;
  std::optional<ColumnScale> category;
  uint32_t levels = 0;
};

FeatureScales scale_number(uint32_t feature, std::span<const double> values, ScalingMethod method) {
  FeatureScales scales;
  const std::vector<double> sorted = sorted_sample(values);
  if (sorted.empty()) return scales;
  const double least = sorted.front();
  const double most = sorted.back();
  if (least < most && *std::ranges::upper_bound(sorted, least) == most) {
    scales.flags.push_back({.feature = feature, .knots = {least, most}, .values = {-1, 1}});
  } else if (least < most) {
    scales.number = {.feature = feature};
    constexpr std::array kMethods{add_normal_scores, add_robust_scores, add_standard_scores};
    kMethods.at(static_cast<size_t>(method))(sorted, *scales.number);
  }
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) {
    scales.flags.push_back({.feature = feature, .knots = {0}, .values = {0}, .missing = 1});
  }
  return scales;
}

FeatureScales scale_category(uint32_t feature, std::span<const double> codes, size_t levels) {
  constexpr size_t kAlwaysKept = 16;
  constexpr size_t kLeastRows = 3;
  constexpr size_t kMostLevels = 10'000;
  constexpr float kNoLevel = -1;
  const LevelCounts found = count_levels(codes, levels);
  ColumnScale scale{.feature = feature, .values = std::vector<float>(levels, kNoLevel)};
  uint32_t kept = 0;
  size_t covered = 0;
  for (const size_t level : found.commonest_first) {
    if (kept == kMostLevels || found.counts[level] < (kept < kAlwaysKept ? 1 : kLeastRows)) break;
    scale.values[level] = static_cast<float>(kept++);
    covered += found.counts[level];
  }
  scale.missing = covered < codes.size() ? static_cast<float>(kept++) : kNoLevel;
  std::ranges::replace(scale.values, kNoLevel, scale.missing);
  if (kept < 2) return {};
  return {.category = std::move(scale), .levels = kept};
}

}  // namespace

ScaledInputs fit_scaling(const Dataset& data, ScalingMethod method, ThreadPool& pool) {
  const std::vector<Feature> features = data.schema.features();
  std::vector<FeatureScales> found(features.size());
  pool.for_each(features.size(), [&](size_t j) {
    const auto feature = static_cast<uint32_t>(j);
    const std::span<const double> values = data.features.column(j).first(data.training_rows);
    found[j] = features[j].levels > 0 ? scale_category(feature, values, features[j].levels)
                                      : scale_number(feature, values, method);
  });
  ScaledInputs scaled;
  std::vector<ColumnScale>& columns = scaled.scaling.columns;
  for (FeatureScales& scales : found) {
    if (scales.number) columns.push_back(std::move(*scales.number));
  }
  scaled.inputs.numbers = columns.size();
  for (FeatureScales& scales : found) std::ranges::move(scales.flags, std::back_inserter(columns));
  scaled.inputs.flags = columns.size() - scaled.inputs.numbers;
  for (FeatureScales& scales : found) {
    if (!scales.category) continue;
    columns.push_back(std::move(*scales.category));
    scaled.inputs.levels.push_back(scales.levels);
  }
  if (columns.empty()) {  // A network needs some input, even to learn a constant.
    columns.push_back({.knots = {0}, .values = {0}});
    scaled.inputs.flags = 1;
  }
  return scaled;
}

}  // namespace priorfit
