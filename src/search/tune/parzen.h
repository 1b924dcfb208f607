#pragma once

#include <algorithm>
#include <functional>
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

/// A guess at the work of a trial.
using CostOf = std::function<double(const Point&)>;

/// The point that is likeliest under a kernel density of the best of `ranked` rather than one of
/// the rest; with `cost`, per unit of it. While there are few results, a random point.
Point propose_from(std::span<const Observed> ranked, const SearchSpace& space, Random& random,
                   const CostOf& cost = {});

}  // namespace priorfit
