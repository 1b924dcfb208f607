#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <limits>
#include "base/matrix.h"
#include "base/thread_pool.h"

namespace priorfit {

/// Of a deployed blend.
constexpr size_t kEnsembleSteps = 40;

/// The loss of predictions for the validation rows. Threads may call it at once.
using Judge = std::function<double(const Matrix&)>;

struct Ensemble {
  std::vector<double> weights;  ///< One per candidate; they add up to 1.
  double loss = 0;
  size_t steps = 0;
};

struct EnsembleRule {
  size_t steps = 1;
  /// If set, no candidate is taken twice, and selection ends when none lowers the loss.
  bool distinct = false;
  size_t most_members = std::numeric_limits<size_t>::max();
  /// Empty, or for each candidate; those of the members add up to `capacity` at most.
  std::vector<double> loads;
  double capacity = 1;
  /// Empty, or the votes that each candidate starts with.
  std::vector<double> head_start;
  /// May end selection after any step.
  std::function<bool()> out_of_time;
};

/// Greedy selection (Caruana et al. 2004): each step adds the candidate that gives the average the
/// lowest loss, and ties go to the earliest. One step picks the best candidate.
Ensemble select_ensemble(std::span<const Matrix* const> candidates, const Judge& judge,
                         const EnsembleRule& rule, ThreadPool& pool);

/// The weighted sum of the candidates.
Matrix average_of(std::span<const Matrix* const> candidates, std::span<const double> weights);

}  // namespace priorfit
