#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace priorfit {

/// Returns a smooth function's value at a point, and writes its gradient there.
using Objective = std::function<double(std::span<const double>, std::span<double>)>;

struct MinimizeOptions {
  /// Roughly the Hessian's diagonal, by which the first steps are scaled. Empty for ones.
  std::span<const double> curvatures;
  /// It ends when two steps in a row lower the value by less than this share.
  double tolerance = 1e-6;
  size_t max_steps = 500;
  std::function<bool()> stopped;
};

/// L-BFGS with a backtracking line search, from `point` and into it. False if it was stopped.
bool minimize(const Objective& objective, std::vector<double>& point,
              const MinimizeOptions& options);

}  // namespace priorfit
