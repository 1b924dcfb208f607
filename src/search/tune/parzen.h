#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "base/random.h"
#include "search/tune/search_space.h"

namespace priorfit {

struct Observed {
  Point point;
  double loss = 0;  ///< Infinite if the trial failed.
};

/// Keeps `ranked` in rising order of loss.
inline void insert_ranked(std::vector<Observed>& ranked, Observed observed) {
  const auto position = std::ranges::upper_bound(ranked, observed.loss, {}, &Observed::loss);
  ranked.insert(position, std::move(observed));
}

/// A density over points: a weighted mean of one kernel per point. A kernel is a product of normal
/// densities for numbers, and of Aitchison and Aitken's for choices.
struct Parzen {
  const SearchSpace* space;
  std::span<const Observed> centres;
  std::vector<double> weights;  ///< One per centre, and a last one for a uniform prior.
  /// By dimension: a number's standard deviation, or the chance of another choice.
  std::vector<double> bandwidths;

  double density(const Point& point) const;
  /// From the kernels, with those of numbers `widening` times as wide.
  Point draw(Random& random, double widening) const;
};

/// Draws `candidates` from `good`, and returns the one that is likeliest there rather than in
/// `bad`.
Point most_promising(const Parzen& good, const Parzen& bad, size_t candidates, double widening,
                     Random& random);

}  // namespace priorfit
