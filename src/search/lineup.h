#pragma once

#include <cstddef>
#include <vector>

#include "learners/learner.h"
#include "priorfit/config.h"
#include "priorfit/fit.h"

namespace priorfit {

/// The configs that a fit's options ask for, in order and checked.
class Lineup {
 public:
  /// Throws InputError on a bad family, hyperparameter or count.
  explicit Lineup(const FitOptions& options);

  size_t size() const { return size_; }
  /// Returns the next config. Families of built-in ones take turns so as to get equal work, as far
  /// as the shape of `data` foretells it.
  Config next(const Dataset& data);
  size_t families() const { return turns_.size(); }
  /// Whether the user named just what to fit. Such configs are neither adapted to a budget nor cut
  /// off by the default one.
  bool exact() const { return exact_; }
  /// Whether a config may be changed to suit the budget.
  bool adaptable() const { return given_.empty() && !exact_; }

 private:
  struct Turn {
    const Family* family;
    size_t position = 0;
    double work = 0;
  };

  std::vector<Turn> turns_;
  Portfolio given_;
  size_t size_;
  bool exact_;
  size_t position_ = 0;
};

}  // namespace priorfit
