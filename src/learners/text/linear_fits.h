#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "learners/learner.h"
#include "learners/targets.h"
#include "learners/text/spaces.h"

namespace priorfit {

/// Linear models of a TF-IDF matrix: one for each fold and score.
class LinearFits {
 public:
  /// The matrix and the folds must outlive it. Throws InputError if it would take too much memory.
  LinearFits(const Problem& problem, const Tfidf& matrix, std::span<const Fold> folds,
             const SparseLinearParams& params, uint64_t seed);

  size_t parts() const { return work_.size(); }
  /// Parts may be solved at the same time. False if `stop` came first.
  bool solve(size_t part, const StopSignal& stop);
  double work() const;

  /// The raw scores of a fold's validation rows, with its intercepts. Those of a regression are of
  /// a standardised target.
  const std::vector<Matrix>& scores() const { return scores_; }
  /// The mean of the deployed folds' weights: a row of scores for each term, then the intercepts.
  std::span<const float> weights() const { return weights_; }
  /// Turns a regression's scores into predictions.
  const Readout& regression_readout() const { return readout_; }

 private:
  /// Solves up to kVectorLanes problems, which are numbered score by score and within it by fold.
  bool solve_lanes(size_t first, size_t count, size_t part, const StopSignal& stop);
  float target_of(uint32_t row, size_t score) const;

  const Tfidf* matrix_;
  std::span<const Fold> folds_;
  SparseLinearParams params_;
  uint64_t seed_;
  Task task_;
  size_t width_;
  size_t scores_per_part_ = 1;
  std::vector<float> labels_;
  std::vector<float> costs_;
  Readout readout_;
  std::vector<Matrix> scores_;
  std::vector<float> weights_;
  std::vector<double> work_;
};

}  // namespace priorfit
