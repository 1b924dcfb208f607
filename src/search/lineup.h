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
  Config operator[](size_t position) const;
  /// Whether the user named just what to fit. Such configs are neither adapted to a budget nor cut
  /// off by the default one.
  bool exact() const { return exact_; }
  /// Whether a config may be changed to suit the budget.
  bool adaptable() const { return given_.empty() && !exact_; }

 private:
  std::vector<const Family*> cycle_;  ///< The families of the built-in configs, which take turns.
  Portfolio given_;
  size_t size_;
  bool exact_;
};

}  // namespace priorfit
