#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "table/labelled_rows.h"

namespace priorfit::meta {

/// The truth about some rows of a task. It scores predictions that have one number per row: the
/// value, the second class's probability, or with more classes the true one's.
class Answers {
 public:
  /// Throws InputError if a binary task's rows have only one class.
  Answers(Task kind, std::span<const double> target);

  Task kind() const { return target_.task; }
  const Labels& labels() const { return labels_; }

  /// By the default metric. NaN if any prediction is not finite, or is a negative probability.
  double loss(std::span<const float> predictions) const;
  /// A world: as many rows again, drawn with replacement. The weights count the draws.
  Answers resampled(uint64_t seed) const;

 private:
  TargetSchema target_;
  Labels labels_;
};

/// A view of each config's predictions for the same rows, one after another.
struct Predictions {
  std::span<const float> values;
  size_t rows = 0;

  size_t configs() const { return values.size() / rows; }
  std::span<const float> of(size_t config) const { return values.subspan(config * rows, rows); }
};

/// World `world` of a task. The grid and the climb for blends must draw the same ones.
inline Answers world_of(const Answers& answers, uint64_t task_seed, size_t world) {
  return answers.resampled(derive_seed(task_seed, world));
}

}  // namespace priorfit::meta
