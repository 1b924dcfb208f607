#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "learners/space.h"

namespace priorfit {

/// A config as samplers see it: a number from 0 to 1 for each hyperparameter that varies.
using Point = std::vector<double>;

struct Dimension {
  Parameter parameter;
  std::vector<ParamValue> choices;  ///< Unordered, with equal parts of the range. Else a number.

  ParamValue at(double unit) const;
  size_t choice_at(double unit) const;
};

/// A family's space, or a user's narrowing of it.
class SearchSpace {
 public:
  /// Takes `TuneOptions::search` and the fixed hyperparameters. Throws InputError.
  SearchSpace(const Space& space, const std::map<std::string, std::string>& search,
              const Params& fixed);

  /// For an outside model, whose points the caller turns into hyperparameters.
  explicit SearchSpace(std::vector<Dimension> dimensions) : dimensions_(std::move(dimensions)) {}

  const std::vector<Dimension>& dimensions() const { return dimensions_; }
  Params params_at(const Point& point) const;
  /// The point whose values are nearest to those of `params`.
  Point nearest(const Params& params) const;
  Point draw(Random& random) const;

 private:
  const Space* space_ = nullptr;
  Params fixed_;
  std::vector<Dimension> dimensions_;
};

}  // namespace priorfit
