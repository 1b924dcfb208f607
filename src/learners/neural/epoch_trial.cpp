#include "learners/neural/epoch_trial.h"

#include <stdexcept>

#include "base/error.h"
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
    if (!trained() && stop.seconds_left() < needed) {
      close(stop);
      cut_short_ = true;
    }
  }
}

void EpochTrial::end_step() {
  if (trained() && !has_model()) {
    throw std::runtime_error("training diverged in the first epoch; lower the learning rate");
  }
}

Snapshot EpochTrial::snapshot() const {
  Snapshot taken = best();
  taken.cut_short = cut_short_;
  return taken;
}

void EpochTrial::require_room(size_t bytes) {
  constexpr size_t kGigabyte = 1U << 30U;
  constexpr size_t kMostGigabytes = 12;
  if (bytes > kMostGigabytes * kGigabyte) {
    reject("its networks would take {} GB, and the limit is {}; use smaller ones or fewer folds",
           divide_up(bytes, kGigabyte), kMostGigabytes);
  }
}

}  // namespace priorfit::nn
