#pragma once

#include <span>
#include <vector>

namespace priorfit {

/// The values that are present, sorted. A long column gives one from each stretch of its rows.
std::vector<double> sorted_sample(std::span<const double> values);

/// The value that `share` of `sorted` lies below, interpolated as NumPy does.
double quantile(std::span<const double> sorted, double share);

}  // namespace priorfit
