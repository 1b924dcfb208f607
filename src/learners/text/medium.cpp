#include <algorithm>
#include <utility>

#include "features/text/svd.h"
#include "learners/linear/linear.h"
#include "learners/text/families.h"

namespace priorfit {
namespace {

/// The `linear` family's trial, on a table of components.
class MediumTrial final : public Trial {
 public:
  MediumTrial(const Problem& problem, const Params& params, uint64_t seed) {
    const ParamReader given{.space = &medium_text_space(), .params = &params};
    const Dataset& data = *problem.data;
    const auto components = given.get<size_t>("components");
    const Tfidf matrix = tfidf_for(problem, given);
    problem.room.require(
        components * (6 * matrix.columns + 12 * data.rows() * (problem.split->folds.size() + 2)));
    const Svd svd = truncated_svd(matrix, data.training_rows, components, seed, *problem.pool);
    Projection projection =
        Projection::of(svd.vectors, svd.stride, {.base = std::vector<double>(components)});
    projection.unit_length = given.get<bool>("unit_length");

    table_ = {
        .schema = {.columns = std::vector<ColumnSchema>(components, {.type = ColumnType::kNumber}),
                   .target = data.schema.target},
        .labels = data.labels,
        .training_rows = data.training_rows};
    Matrix scores(data.rows(), components);
    projection.add_scores(matrix.rows, 0, scores);
    projection.finish(scores, table_.features);
    row_work_ = matrix.row_work(components);
    work_ = matrix.work + svd.work;

    Problem dense = problem;
    dense.data = &table_;
    learner_ = linear_learner_after(make_stage(std::move(projection), matrix.vocabularies), dense);
    linear_ = learner_->start({{"C", given.get("C") / static_cast<double>(components)}}, seed);
  }

  size_t begin_step(double work) override { return linear_->begin_step(work); }
  void run_task(size_t task, const StopSignal& stop) override { linear_->run_task(task, stop); }
  void end_step() override { linear_->end_step(); }
  bool finished() const override { return linear_->finished(); }
  bool has_model() const override { return linear_->has_model(); }
  double work() const override { return work_ + linear_->work(); }
  double row_work() const override { return row_work_ + linear_->row_work(); }
  Snapshot snapshot() const override { return linear_->snapshot(); }

 private:
  Dataset table_;

  double work_ = 0;
  double row_work_ = 0;
  std::unique_ptr<Learner> learner_;
  std::unique_ptr<Trial> linear_;
};

double estimate_work(const Params& params, const Dataset& data) {
  constexpr double kPasses = 40;

  const ParamReader given{.space = &medium_text_space(), .params = &params};
  const size_t entries = estimate_entries(given, data);
  const auto components = given.get<size_t>("components");
  return (kCountingWork * static_cast<double>(entries) +
          svd_work(data.rows(), entries, components)) /
             kTextFolds +
         kPasses * 0.08e-9 *
             static_cast<double>(data.rows() * (components + 50) * data.schema.target.scores());
}

}  // namespace

Family medium_text_family() {
  return {.name = "text-medium",
          .space = medium_text_space,
          .draw = draw_medium_text,
          .estimate_work = estimate_work,
          .hasten = hasten_text,
          .make_learner = make_learner<TrialMaker<MediumTrial>>,
          .reads_text = true};
}

}  // namespace priorfit
