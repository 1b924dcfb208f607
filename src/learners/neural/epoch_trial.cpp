#include "learners/neural/epoch_trial.h"

#include <stdexcept>

#include "base/stopwatch.h"

namespace priorfit::nn {

size_t EpochTrial::begin_step(double work) {
  step_work_ = work;
  return 1;
}

void EpochTrial::run_task(size_t /*task*/, const StopSignal& stop) {
  constexpr double kMargin = 1.5;
  for (const double end = work() + step_work_; !finished() && !stop.raised() && work() < end;) {
    const Stopwatch clock;
    advance(end - work(), stop);
    seconds_ += clock.seconds();
    // Room to close, after one more stretch like this one.
    const double needed = kMargin * closing_work() * seconds_ / work() + clock.seconds();
    if (!training_over() && stop.seconds_left() < needed) {
      close(stop);
      cut_short_ = has_model();
    }
  }
}

void EpochTrial::end_step() {
  if (training_over() && !has_model()) {
    throw std::runtime_error("training diverged in the first epoch; lower the learning rate");
  }
}

Snapshot EpochTrial::snapshot() const {
  Snapshot taken = best();
  taken.cut_short = cut_short_;
  return taken;
}

}  // namespace priorfit::nn
