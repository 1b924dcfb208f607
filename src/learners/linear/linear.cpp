#include "learners/linear/linear.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "learners/linear/linear_space.h"
#include "learners/linear/solver.h"
#include "learners/path_trial.h"
#include "learners/scaled_table.h"

namespace priorfit {
namespace {

constexpr size_t kPathRounds = 18;

/// Numbers are dense, and categories sparse and one-hot.
Design design_of(const ScaledFold& fold) {
  const size_t rows = fold.training.rows();
  // An odd number of cache lines spreads the columns over all cache sets.
  Design design{.rows = rows,
                .stride = (divide_up(rows, kVectorLanes) | 1U) * kVectorLanes,
                .dense_columns = fold.numbers};
  design.dense.resize(design.stride * fold.numbers);
  for (size_t j = 0; j < fold.numbers; ++j) {
    std::ranges::copy(fold.training.column(j), &design.dense[j * design.stride]);
  }
  design.sparse.items().reserve(rows * fold.levels.size());
  for (size_t row = 0; row < rows; ++row) {
    design.sparse_columns = 0;
    for (size_t j = 0; j < fold.levels.size(); design.sparse_columns += fold.levels[j++]) {
      const double code = fold.training(row, fold.numbers + j);
      if (code >= 0) {
        design.sparse.items().push_back(
            {.column = static_cast<uint32_t>(design.sparse_columns + static_cast<size_t>(code)),
             .value = 1});
      }
    }
    design.sparse.end_row();
  }
  return design;
}

class LinearPath final : public FoldPath {
 public:
  LinearPath(const ScaledTable& table, const Fold& fold, const LinearParams& params, uint64_t seed,
             ThreadPool& pool)
      : table_(&table), rows_(&fold), params_(params), random_(seed), pool_(&pool) {}

  std::optional<PathPoint> fit(size_t round, const StopSignal& stop) override {
    if (!solver_) start();
    const bool done = params_.stochastic ? solver_->descend(params_.c > 0 ? 1 / params_.c : 1,
                                                            params_.learning_rate, random_, stop)
                                         : solver_->solve(penalty(round), stop);
    if (!done) return std::nullopt;
    Linear model{.numbers = fold_.numbers, .levels = fold_.levels};
    for (auto rest = solver_->solution(); !rest.empty(); rest = rest.subspan(width_ + 1)) {
      model.weights.insert(model.weights.end(), rest.begin(),
                           rest.begin() + static_cast<ptrdiff_t>(width_));
      model.readout.base.push_back(rest[width_]);
    }
    Matrix scores;
    model.score(fold_.validation.view(), scores);
    const double row_work =
        0.5e-9 * static_cast<double>(fold_.validation.columns() * scores.columns());
    work_ += row_work * static_cast<double>(scores.rows());
    return PathPoint{.input = fold_.stage,
                     .model = std::move(model),
                     .scores = std::move(scores),
                     .row_work = row_work};
  }

  double work() const override { return work_ + (solver_ ? solver_->work() : 0); }

 private:
  /// From a penalty that leaves little but the intercept, down by a factor of √10 each round.
  double penalty(size_t round) const {
    if (params_.c > 0) return 1 / params_.c;
    const double strongest = 3 * static_cast<double>(fold_.validation.columns()) +
                             static_cast<double>(rows_->training.size()) / 30;
    return strongest * std::pow(10, -static_cast<double>(round) / 2);
  }

  void start() {
    Rows rows = rows_->training;
    if (params_.stochastic) random_.choose(std::span(rows), rows.size());
    fold_ = params_.encoding == Encoding::kOneHot
                ? table_->fold(rows, rows_->validation)
                : table_->fold(rows, rows_->validation, params_.encoding, random_.next());
    LinearTask task{.design = design_of(fold_),
                    .scores = table_->readout().scores(),
                    .classifies = table_->classifies(),
                    .loss = params_.loss};
    task.targets.resize(round_up(rows.size(), kVectorLanes));
    task.weights.resize(task.targets.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      task.targets[i] = table_->target(rows[i]);
      task.weights[i] = table_->weight(rows[i]);
    }
    width_ = task.design.columns();
    work_ += 5e-9 * static_cast<double>(fold_.training.values().size());
    fold_.training = {};
    solver_ = std::make_unique<LinearSolver>(std::move(task), *pool_);
  }

  const ScaledTable* table_;
  const Fold* rows_;
  LinearParams params_;
  Random random_;
  ThreadPool* pool_;
  ScaledFold fold_;
  size_t width_ = 0;
  std::unique_ptr<LinearSolver> solver_;
  double work_ = 0;
};

class LinearLearner final : public Learner {
 public:
  explicit LinearLearner(const Problem& problem, std::vector<StagePtr> sources = {})
      : problem_(problem), sources_(std::move(sources)) {}

  std::unique_ptr<Trial> start(const Params& params, uint64_t seed) override {
    const LinearParams read = read_linear_params(params);
    // The scaled table, a fold's copy of it while it starts, and every fold's in single precision.
    const Matrix& features = problem_.data->features;
    problem_.room.require(2 * features.values().size_bytes() +
                          sizeof(float) * features.columns() * problem_.training_rows());
    const ScaledTable& table =
        tables_.try_emplace(read.scaling, problem_, read.scaling, sources_).first->second;
    std::vector<std::unique_ptr<FoldPath>> paths;
    paths.reserve(problem_.split->folds.size());
    for (const Fold& fold : problem_.split->folds) {
      paths.push_back(std::make_unique<LinearPath>(
          table, fold, read, derive_seed(seed, paths.size()), *problem_.pool));
    }
    PathRules rules{.rounds = read.c > 0 ? 1 : kPathRounds,
                    .patience = 2,
                    .readout = table.readout(),
                    .margins = table.classifies() && read.loss != LinearLoss::kLogistic};
    if (read.stochastic) {
      rules.rounds = read.epochs;
      rules.patience = 5;
    }
    return std::make_unique<PathTrial>(problem_, std::move(paths), std::move(rules));
  }

 private:
  Problem problem_;
  std::vector<StagePtr> sources_;
  std::map<ScalingMethod, ScaledTable> tables_;
};

}  // namespace

std::unique_ptr<Learner> linear_learner_after(StagePtr source, const Problem& problem) {
  return std::make_unique<LinearLearner>(problem, std::vector{std::move(source)});
}

Family linear_family() {
  return {.name = "linear",
          .space = linear_space,
          .draw = draw_linear,
          .estimate_work = estimate_linear_work,
          .hasten = [](Params params,
                       double /*speedup*/) { return params; },  // Any point of a path is a model.
          .make_learner = make_learner<LinearLearner>,
          .bank_size = kLinearPortfolioSize};
}

}  // namespace priorfit
