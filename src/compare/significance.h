#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "base/matrix.h"

// Tests of whether contenders differ (Demšar 2006; Benavoli, Corani and Mangili 2016). A matrix of
// losses has a row for each table or fold, and a column for each contender.
namespace priorfit::compare {

/// From 1, for the least. Ties share their mean.
std::vector<double> mean_ranks(std::span<const double> values);

/// Friedman's test, with the correction for ties.
double friedman_p(const Matrix& losses);

/// Wilcoxon's two-sided signed-rank test, without the zeros. It is exact for up to 50 differences
/// that have no ties.
double wilcoxon_p(std::span<const double> differences);

/// The two-sided t-test on the folds of a cross-validation, whose variance Nadeau and Bengio (2003)
/// correct for the overlap of their training rows.
double corrected_t_p(std::span<const double> differences);

/// Holm's step-down adjustment.
std::vector<double> holm(std::span<const double> p_values);

struct Ranking {
  Matrix ranks;                ///< As the losses are laid out.
  std::vector<double> merits;  ///< Each contender's mean rank or, on folds, mean loss.
  std::vector<size_t> order;   ///< The best first.
  double overall_p = 0;        ///< Friedman's; NaN on folds.
  Matrix adjusted_p;           ///< Of each pair of contenders.
  /// Longest runs of `order`, as first and last positions, in which no pair can be told apart.
  std::vector<std::pair<size_t, size_t>> groups;
};

/// Across tables, no pair counts as separable unless Friedman's test finds a difference first.
Ranking rank_contenders(const Matrix& losses, bool on_folds, double level = 0.05);

}  // namespace priorfit::compare
