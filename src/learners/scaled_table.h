#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "features/scaling_finder.h"
#include "features/target_encoding.h"
#include "learners/learner.h"
#include "learners/targets.h"

namespace priorfit {

/// One fold's rows on one scale: numbers, then the codes of any categories that stay categories.
struct ScaledFold {
  StagePtr stage;  ///< Makes these columns from the features.
  size_t numbers = 0;
  std::vector<uint32_t> levels;
  Matrix training;
  Matrix validation;
};

/// A problem as linear and kernel models read it. Trials share it.
class ScaledTable {
 public:
  /// `sources` is the stage that makes the problem's features, or nothing if they are the table's.
  ScaledTable(const Problem& problem, ScalingMethod method, std::vector<StagePtr> sources = {});

  /// With categories left as codes.
  ScaledFold fold(const Rows& training, const Rows& validation) const;
  /// With categories encoded, from `training` alone, and standardised unless they are one-hot.
  ScaledFold fold(const Rows& training, const Rows& validation, Encoding encoding,
                  uint64_t seed) const;

  /// A class's position, or a standardised value.
  float target(uint32_t row) const { return targets_[row]; }
  float weight(uint32_t row) const { return static_cast<float>(labels_.labels.weights[row]); }
  /// Turns scores for those targets into predictions.
  const Readout& readout() const { return readout_; }
  bool classifies() const { return readout_.outputs() > 1; }

 private:
  const Dataset* data_;
  ScaledLabels labels_;
  nn::Inputs inputs_;
  StagePtr stage_;
  Matrix values_;
  std::vector<float> targets_;
  Readout readout_;
};

/// About how many numbers and levels a table has for these models.
size_t count_inputs(const Schema& schema);

}  // namespace priorfit
