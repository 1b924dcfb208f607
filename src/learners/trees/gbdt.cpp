#include "learners/trees/gbdt.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>
#include <utility>
#include <vector>

#include "base/object_pool.h"
#include "learners/early_stopping.h"
#include "learners/trees/booster.h"
#include "learners/trees/fold_source.h"
#include "learners/trees/gbdt_bank.h"
#include "learners/trees/gbdt_space.h"

namespace priorfit {
namespace {

/// Boosts all folds in step and stops them at one round, chosen on their pooled loss. That is
/// steadier than a round per fold, and flatters the validation predictions less.
class GbdtTrial : public Trial {
 public:
  GbdtTrial(const Problem& problem, std::shared_ptr<FoldSource> source, const GbdtParams& params,
            uint64_t seed, ObjectPool<BoosterScratch>& scratch)
      : problem_(problem),
        source_(std::move(source)),
        params_(params.booster),
        seed_(seed),
        scratch_(&scratch),
        boosters_(problem.split->folds.size()),
        stopping_(params.early_stopping_round.value_or(EarlyStopping::published_patience(
                      problem.split->folds.front().training.size())),
                  params.num_iterations) {}

  size_t begin_step(double work) override {
    const auto rounds = static_cast<double>(stopping_.rounds());
    const double affordable = rounds == 0 ? 1 : std::min(rounds * work / boosting_work(), 1e9);
    goal_ = stopping_.rounds() +
            std::clamp<size_t>(static_cast<size_t>(affordable), 1, stopping_.rounds_left());
    return boosters_.size();
  }

  void run_task(size_t task, const StopSignal& stop) override {
    std::unique_ptr<Booster>& booster = boosters_[task];
    if (!booster) {
      const FoldData* data = source_->prepare(task, stop);
      if (data == nullptr) return;
      booster = std::make_unique<Booster>(*data, params_, derive_seed(seed_, task), *problem_.pool);
    }
    const auto scratch = scratch_->borrow();
    while (booster->losses().size() < goal_ && booster->add_round(*scratch, stop)) {
    }
  }

  void end_step() override {
    size_t rounds = goal_;
    for (const auto& booster : boosters_) {
      rounds = std::min(rounds, booster ? booster->losses().size() : 0);
    }
    while (stopping_.rounds() < rounds) {
      double loss = 0;
      for (const auto& booster : boosters_) loss += booster->losses()[stopping_.rounds()];
      if (!std::isfinite(loss)) throw std::runtime_error("the validation loss is not finite");
      stopping_.record(loss);
    }
  }

  bool finished() const override { return stopping_.rounds_left() == 0; }
  bool has_model() const override { return stopping_.best_rounds() > 0; }
  double work() const override { return boosting_work() + source_->work(); }

  double row_work() const override {
    if (!has_model()) return 0;
    const size_t trees = best_trees() * static_cast<size_t>(std::ranges::count_if(
                                            problem_.split->folds, &Fold::deployed));
    const Trees& grown = boosters_.back()->trees();
    // A third of a training row's cost is the update of its score.
    const BoostingWork work{.row_scores = trees / 3,
                            .replayed = trees * grown.leaves() / grown.size(),
                            .line_cells = params_.linear_tree ? 2 * trees : 0};
    return work.total() + source_->row_work();
  }

  Snapshot snapshot() const override {
    std::vector<FoldTrees> folds(boosters_.size());
    std::vector<Matrix> predictions(boosters_.size());
    problem_.pool->for_each(boosters_.size(), [&](size_t i) {
      const Booster& booster = *boosters_[i];
      FoldTrees& fold = folds[i] = {.fold = i, .readout = booster.data().readout};
      fold.trees.append(booster.trees(), best_trees());
      fold.leaves = booster.leaves().first_lines(fold.trees.leaves());
      Forest::Scratch scratch;
      Forest(fold.trees, fold.readout, fold.leaves)
          .predict(booster.data().validation_rows(), scratch, predictions[i]);
    });
    std::erase_if(
        folds, [&](const FoldTrees& fold) { return !problem_.split->folds[fold.fold].deployed; });
    return {.member = source_->deploy(std::move(folds)),
            .predictions = stack_rows(predictions),
            .rounds = static_cast<uint32_t>(stopping_.best_rounds())};
  }

 private:
  size_t best_trees() const {
    return stopping_.best_rounds() * boosters_.front()->data().readout.scores();
  }

  double boosting_work() const {
    double total = 0;
    for (const auto& booster : boosters_) total += booster ? booster->work().total() : 0;
    return total;
  }

  Problem problem_;
  std::shared_ptr<FoldSource> source_;
  BoosterParams params_;
  uint64_t seed_;
  ObjectPool<BoosterScratch>* scratch_;
  std::vector<std::unique_ptr<Booster>> boosters_;
  EarlyStopping stopping_;
  size_t goal_ = 0;
};

class GbdtLearner : public Learner {
 public:
  explicit GbdtLearner(const Problem& problem) : problem_(problem) {}

  std::unique_ptr<Trial> start(const Params& params, uint64_t seed) override {
    const GbdtParams read = read_gbdt_params(params);
    std::shared_ptr<FoldSource>& source = binned_[read.bins];
    if (!source) source = bin_table(problem_, read.bins);
    return std::make_unique<GbdtTrial>(problem_, source, read, seed, scratch_);
  }

 private:
  Problem problem_;
  std::map<BinOptions, std::shared_ptr<FoldSource>> binned_;
  ObjectPool<BoosterScratch> scratch_;
};

class PrepLearner : public Learner {
 public:
  explicit PrepLearner(const Problem& problem) : problem_(problem) {}

  std::unique_ptr<Trial> start(const Params& params, uint64_t seed) override {
    const GbdtParams read = read_gbdt_params(params);
    return std::make_unique<GbdtTrial>(
        problem_, bin_generated(problem_, read_prep_options(params), read.bins, seed), read, seed,
        scratch_);
  }

 private:
  Problem problem_;
  ObjectPool<BoosterScratch> scratch_;
};

}  // namespace

Family gbdt_family() {
  return {.name = "gbdt",
          .space = gbdt_space,
          .draw = draw_gbdt,
          .estimate_work = estimate_gbdt_work,
          .hasten = hasten_gbdt,
          .make_learner = make_learner<GbdtLearner>,
          .shorten = shorten_gbdt,
          .follow = follow_gbdt};
}

Family gbdt_prep_family() {
  return {.name = "gbdt-prep",
          .space = gbdt_prep_space,
          .draw = draw_gbdt_prep,
          .estimate_work = estimate_gbdt_prep_work,
          .hasten = hasten_gbdt_prep,
          .make_learner = make_learner<PrepLearner>,
          .shorten = shorten_gbdt,
          .follow = follow_gbdt};
}

}  // namespace priorfit
