#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// Edges for a piecewise-linear encoding: ascending, from the least value to the greatest.
namespace priorfit {

std::vector<double> quantile_edges(std::span<const double> values, size_t pieces);

/// A row as a tree on one feature sees it. A regression's target is `amount` in channel 0, and a
/// class is 1 in its own channel, so that one criterion is both squared error and Gini impurity.
struct Observation {
  double value = 0;
  double weight = 1;
  double amount = 0;
  uint32_t channel = 0;
};

/// The thresholds of a tree grown best leaf first, with 64 rows or more in each leaf.
std::vector<double> tree_edges(std::vector<Observation> rows, size_t channels, size_t pieces);

}  // namespace priorfit
