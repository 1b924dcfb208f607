#include <atomic>
#include <utility>

#include "learners/linear/dual_solver.h"
#include "learners/text/families.h"
#include "learners/text/linear_fits.h"
#include "metrics/calibration.h"

namespace priorfit {
namespace {

class SimpleTrial final : public Trial {
 public:
  SimpleTrial(const Problem& problem, const Params& params, uint64_t seed)
      : problem_(problem),
        matrix_(tfidf_for(problem, {.space = &simple_text_space(), .params = &params})),
        fits_(problem, matrix_, problem.split->folds, read_sparse_linear_params(params), seed) {}

  /// It has no model before the end, so it takes one step. A stop leaves it without one for good.
  size_t begin_step(double /*work*/) override { return fits_.parts(); }
  void run_task(size_t task, const StopSignal& stop) override {
    solved_ += fits_.solve(task, stop) ? 1 : 0;
  }
  void end_step() override { finished_ = true; }

  bool finished() const override { return finished_; }
  bool has_model() const override { return solved_ == fits_.parts(); }
  double work() const override { return matrix_.work + fits_.work(); }
  double row_work() const override {
    return matrix_.row_work(problem_.data->schema.target.scores());
  }

  Snapshot snapshot() const override {
    const Matrix scores = stack_rows(fits_.scores());
    const size_t width = scores.columns();
    // A shift for each of many classes would fit the very labels that judge it.
    Readout readout =
        problem_.data->schema.target.task == Task::kRegression
            ? fits_.regression_readout()
            : fit_readout(scores, problem_.data->labels.take(problem_.split->validation_rows()),
                          width == 1);
    Snapshot taken{.rounds = 1};
    readout.apply(scores.rows(), scores, taken.predictions);
    for (size_t k = 0; k < width; ++k) {
      readout.base[k] += readout.scale * fits_.weights().last(width)[k];
    }
    taken.member = make_stage(
        Projection::of(fits_.weights().first(matrix_.columns * width), width, std::move(readout)),
        matrix_.vocabularies);
    return taken;
  }

 private:
  Problem problem_;
  Tfidf matrix_;
  LinearFits fits_;
  std::atomic<size_t> solved_ = 0;
  bool finished_ = false;
};

double estimate_work(const Params& params, const Dataset& data) {
  constexpr double kPasses = 12;

  const size_t entries = estimate_entries({.space = &simple_text_space(), .params = &params}, data);
  const auto solves =
      static_cast<double>(divide_up((kTextFolds + 1) * data.schema.target.scores(), kVectorLanes));
  return ((kCountingWork + kWeighingWork) * static_cast<double>(entries) +
          solves * kPasses * dual_pass_work(data.rows(), entries, true)) /
         kTextFolds;
}

}  // namespace

Family simple_text_family() {
  return {.name = "text-simple",
          .space = simple_text_space,
          .draw = draw_simple_text,
          .estimate_work = estimate_work,
          .hasten = hasten_text,
          .make_learner = make_learner<TrialMaker<SimpleTrial>>,
          .reads_text = true};
}

}  // namespace priorfit
