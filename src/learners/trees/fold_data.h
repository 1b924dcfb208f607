#pragma once

#include <cstddef>
#include <vector>

#include "base/simd.h"
#include "features/bin_finder.h"
#include "learners/learner.h"
#include "learners/trees/training_bins.h"
#include "model/forest.h"
#include "model/graph.h"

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
  TrainingBins training;
  PaddedLabels training_labels;
  BinColumns validation;
  PaddedLabels validation_labels;
  Readout readout;           ///< Its base is the best constant prediction.
  double target_spread = 1;  ///< The standard deviation of a regression's scaled targets.

  bool classifies() const {
    return readout.link == Link::kSigmoid || readout.link == Link::kSoftmax;
  }
};

/// A problem's folds under one binning. Trials share it.
struct BinnedFolds {
  StagePtr binning;
  std::vector<FoldData> folds;
};

BinnedFolds bin_folds(const Problem& problem, const BinOptions& options);

}  // namespace priorfit
