#pragma once

#include <cstddef>
#include <vector>

#include "base/simd.h"
#include "learners/learner.h"
#include "learners/targets.h"
#include "learners/trees/training_bins.h"
#include "model/forest.h"

namespace priorfit {

/// Targets and weights as the kernels take them, padded with weightless rows.
struct PaddedLabels {
  AlignedVector<float> targets;
  AlignedVector<float> weights;

  size_t size() const { return targets.size(); }
};

/// One fold, ready for boosting. A regression's targets are centred and divided by `readout.scale`.
/// Weights average 1, so that penalties mean the same whatever their unit.
struct FoldData {
  /// `binning` must outlive it.
  FoldData(const Problem& problem, const Fold& fold, const ScaledLabels& scaled,
           const Binning& binning, BinColumns training_bins, BinColumns validation_bins);

  const Fold* fold;
  const Binning* binning;
  MatrixView features;
  TrainingBins training;
  PaddedLabels training_labels;
  BinColumns validation;
  PaddedLabels validation_labels;
  Readout readout;           ///< Its base is the best constant prediction.
  double target_spread = 1;  ///< The standard deviation of a regression's scaled targets.

  bool classifies() const {
    return readout.link == Link::kSigmoid || readout.link == Link::kSoftmax;
  }
  TreeRows training_rows() const {
    return {.bins = &training.by_column, .features = features, .ids = fold->training};
  }
  TreeRows validation_rows() const {
    return {.bins = &validation, .features = features, .ids = fold->validation};
  }
};

}  // namespace priorfit
