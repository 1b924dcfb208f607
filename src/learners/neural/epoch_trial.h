#pragma once

#include <cstddef>

#include "learners/learner.h"

namespace priorfit::nn {

/// A trial whose training counts only once it is validated. An epoch may outlast the whole budget,
/// so when a deadline nears, the trial validates what it has and ends.
///
/// A step is one task. Folds must meet after every epoch, so they share out the threads inside it.
class EpochTrial : public Trial {
 public:
  size_t begin_step(double work) final;
  void run_task(size_t task, const StopSignal& stop) final;
  void end_step() final;
  bool finished() const final { return cut_short_ || training_over(); }
  Snapshot snapshot() const final;

 private:
  /// Trains for about `work`, or less.
  virtual void advance(double work, const StopSignal& stop) = 0;
  /// Validates in the middle of an epoch.
  virtual void close(const StopSignal& stop) = 0;
  virtual double closing_work() const = 0;
  virtual bool training_over() const = 0;
  virtual Snapshot best() const = 0;

  double step_work_ = 0;
  double seconds_ = 0;
  bool cut_short_ = false;
};

}  // namespace priorfit::nn
