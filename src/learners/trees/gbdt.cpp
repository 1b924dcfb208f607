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
#include "learners/trees/fold_data.h"
#include "learners/trees/gbdt_portfolio.h"
#include "learners/trees/gbdt_space.h"

namespace priorfit {
namespace {

void append_trees(const Trees& from, size_t count, Trees& to) {
  for (size_t t = 0; t < count; ++t) to.push_back(from[t]);
}

/// Boosts all folds in step and stops them at one round, chosen on their pooled loss. That is
/// steadier than a round per fold, and flatters the validation predictions less.
class GbdtTrial : public Trial {
 public:
  GbdtTrial(const Problem& problem, const BinnedFolds& binned, const GbdtParams& params,
            uint64_t seed, ObjectPool<BoosterScratch>& scratch)
      : problem_(problem),
        binned_(&binned),
        scratch_(&scratch),
        stopping_(params.early_stopping_round.value_or(
                      EarlyStopping::published_patience(binned.folds.front().training.rows())),
                  params.num_iterations) {
    for (const FoldData& fold : binned.folds) {
      boosters_.emplace_back(fold, params.booster, derive_seed(seed, boosters_.size()),
                             *problem.pool);
    }
  }

  size_t begin_step(double work) override {
    const auto rounds = static_cast<double>(stopping_.rounds());
    const double affordable = rounds == 0 ? 1 : std::min(rounds * work / this->work(), 1e9);
    step_rounds_ = std::clamp<size_t>(static_cast<size_t>(affordable), 1, stopping_.rounds_left());
    return boosters_.size();
  }

  void run_task(size_t task, const StopSignal& stop) override {
    const auto scratch = scratch_->borrow();
    for (size_t i = 0; i < step_rounds_ && boosters_[task].add_round(*scratch, stop); ++i) {
    }
  }

  void end_step() override {
    size_t rounds = stopping_.rounds() + step_rounds_;
    for (const Booster& booster : boosters_) rounds = std::min(rounds, booster.losses().size());
    while (stopping_.rounds() < rounds) {
      double loss = 0;
      for (const Booster& booster : boosters_) loss += booster.losses()[stopping_.rounds()];
      if (!std::isfinite(loss)) throw std::runtime_error("the validation loss is not finite");
      stopping_.record(loss);
    }
  }

  bool finished() const override { return stopping_.rounds_left() == 0; }
  bool has_model() const override { return stopping_.best_rounds() > 0; }

  double work() const override {
    double total = 0;
    for (const Booster& booster : boosters_) total += booster.work().total();
    return total;
  }

  double row_work() const override {
    const size_t trees = best_trees() * static_cast<size_t>(std::ranges::count_if(
                                            problem_.split->folds, &Fold::deployed));
    const Trees& grown = boosters_.back().trees();
    // A third of a training row's cost is the update of its score.
    return BoostingWork{.row_scores = trees / 3,
                        .replayed = trees * grown.leaves() / std::max<size_t>(grown.size(), 1)}
        .total();
  }

  Snapshot snapshot() const override {
    return {.member = make_stage(deployed_forest(), {binned_->binning}),
            .predictions = validation_predictions(),
            .rounds = static_cast<uint32_t>(stopping_.best_rounds())};
  }

 private:
  size_t best_trees() const {
    return stopping_.best_rounds() * binned_->folds.front().readout.scores();
  }

  /// The deployed folds as one forest, which averages their raw scores.
  Forest deployed_forest() const {
    const std::vector<Fold>& folds = problem_.split->folds;
    const auto deployed = static_cast<double>(std::ranges::count_if(folds, &Fold::deployed));
    Readout readout = binned_->folds.front().readout;
    readout.scale /= deployed;
    std::ranges::fill(readout.base, 0);
    Trees trees;
    for (size_t i = 0; i < folds.size(); ++i) {
      if (!folds[i].deployed) continue;
      append_trees(boosters_[i].trees(), best_trees(), trees);
      for (size_t k = 0; k < readout.scores(); ++k) {
        readout.base[k] += binned_->folds[i].readout.base[k] / deployed;
      }
    }
    return {std::move(trees), std::move(readout)};
  }

  Matrix validation_predictions() const {
    std::vector<size_t> starts{0};
    for (const FoldData& fold : binned_->folds) {
      starts.push_back(starts.back() + fold.validation.rows());
    }
    Matrix all(starts.back(), binned_->folds.front().readout.outputs());
    problem_.pool->for_each(boosters_.size(), [&](size_t i) {
      const FoldData& fold = binned_->folds[i];
      Trees trees;
      append_trees(boosters_[i].trees(), best_trees(), trees);
      std::vector<float> sums;
      Matrix predictions;
      Forest(std::move(trees), fold.readout).predict(fold.validation, sums, predictions);
      for (size_t k = 0; k < all.columns(); ++k) {
        std::ranges::copy(predictions.column(k), all.column(k).subspan(starts[i]).begin());
      }
    });
    return all;
  }

  Problem problem_;
  const BinnedFolds* binned_;
  ObjectPool<BoosterScratch>* scratch_;
  std::vector<Booster> boosters_;
  EarlyStopping stopping_;
  size_t step_rounds_ = 0;
};

class GbdtLearner : public Learner {
 public:
  explicit GbdtLearner(const Problem& problem) : problem_(problem) {}

  std::unique_ptr<Trial> start(const Params& params, uint64_t seed) override {
    const GbdtParams read = read_gbdt_params(params);
    auto binned = binned_.find(read.bins);
    if (binned == binned_.end()) {
      binned = binned_.emplace(read.bins, bin_folds(problem_, read.bins)).first;
    }
    return std::make_unique<GbdtTrial>(problem_, binned->second, read, seed, scratch_);
  }

 private:
  Problem problem_;
  std::map<BinOptions, BinnedFolds> binned_;
  ObjectPool<BoosterScratch> scratch_;
};

}  // namespace

Family gbdt_family() {
  return {.name = "gbdt",
          .space = gbdt_space,
          .portfolio = gbdt_portfolio,
          .estimate_work = estimate_gbdt_work,
          .hasten = hasten_gbdt,
          .make_learner = [](const Problem& problem) -> std::unique_ptr<Learner> {
            return std::make_unique<GbdtLearner>(problem);
          }};
}

}  // namespace priorfit
