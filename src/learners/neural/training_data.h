#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "features/scaling_finder.h"
#include "learners/learner.h"
#include "learners/neural/gradient.h"
#include "metrics/ensemble.h"
#include "model/neural/network.h"

namespace priorfit::nn {

/// A problem's rows as networks read them. Trials share it.
struct TrainingData {
  struct FoldTargets {
    const Fold* rows = nullptr;
    /// By row of the table, for its training rows: a class, or a standardised value.
    std::vector<float> targets;
    ScoreMap score_map;
    std::vector<double> base_scores;  ///< The best constant.
    Judge judge;                      ///< Of its own validation rows.
  };

  TrainingData(const Problem& problem, ScalingMethod method);

  Batch batch(std::span<const uint32_t> rows, size_t members = 1) const {
    return {.inputs = values.data(),
            .columns = inputs.columns(),
            .rows = rows.data(),
            .size = rows.size() / members,
            .members = members};
  }
  Supervision supervision(size_t fold) const {
    return {.targets = folds[fold].targets.data(),
            .weights = weights.data(),
            .link = folds[fold].score_map.link};
  }
  size_t scores() const { return folds.front().base_scores.size(); }
  size_t outputs() const { return link_outputs(folds.front().score_map.link, scores()); }

  Room room;
  StagePtr scaling;
  Inputs inputs;
  std::vector<float> values;  ///< Row-major.
  std::vector<float> weights;
  std::vector<FoldTargets> folds;
  size_t validation_rows = 0;
  Judge judge;  ///< Of all folds' validation rows.
};

}  // namespace priorfit::nn
