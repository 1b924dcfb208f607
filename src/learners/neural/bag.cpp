#include "learners/neural/bag.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "learners/neural/initial_weights.h"
#include "learners/neural/work.h"

namespace priorfit::nn {

Bag::Bag(NetworkConfig config, const TrainingData& data, Crew& crew, uint64_t seed)
    : config_(std::move(config)),
      data_(&data),
      crew_(&crew),
      seed_(seed),
      plan_(std::make_shared<const Plan>(config_.architecture(data.inputs, data.scores()))) {
  for (const TrainingData::FoldTargets& fold : data.folds) {
    step_work_.push_back(step_work(*plan_, config_, config_.batch_for(fold.rows->training.size())));
  }
}

double Bag::validation_work() const {
  constexpr double kScoringWork = 15e-9;
  constexpr double kCopyingWork = 0.3e-9;
  return (nn::row_work(*plan_, config_.precision) + kScoringWork) *
             static_cast<double>(data_->validation_rows) +
         kCopyingWork * static_cast<double>(plan_->size * data_->folds.size());
}

double Bag::row_work() const {
  const auto deployed = std::ranges::count_if(
      data_->folds, [](const TrainingData::FoldTargets& fold) { return fold.rows->deployed; });
  return static_cast<double>(deployed) * nn::row_work(*plan_, Precision::kFloat32);
}

size_t Bag::bytes() const {
  constexpr size_t kPerWeight = 26;      // With its operand, moments, average and two checkpoints.
  constexpr size_t kPerActivation = 16;  // Forward and back.
  const size_t rows = data_->weights.size();
  const size_t orders = config_.share_batches ? 1 : plan_->members;
  const size_t pruned = config_.keep_members > 0 ? plan_->members * data_->outputs() : 0;
  size_t activations = plan_->embedded_width;
  for (const Step& step : plan_->branch) activations += step.width;
  return data_->folds.size() * (kPerWeight * plan_->size + sizeof(uint32_t) * orders * rows +
                                kPerActivation * activations * config_.batch_for(rows)) +
         3 * sizeof(double) * pruned * data_->validation_rows;
}

void Bag::start_trainers() {
  constexpr double kDrawingWork = 3e-9;
  trainers_.resize(data_->folds.size());
  crew_->pool->for_each(trainers_.size(), [&](size_t fold) {
    const Job job{.config = &config_,
                  .data = data_,
                  .fold = fold,

                  .seed = derive_seed(seed_, 2 * fold),
                  .crew = crew_};
    trainers_[fold] = std::make_unique<Trainer>(
        job, initial_weights(plan_, config_, *data_, fold, derive_seed(seed_, 2 * fold + 1)));
  });
  work_ += kDrawingWork * static_cast<double>(plan_->size * trainers_.size());
}

void Bag::train(double work, const StopSignal& stop) {
  double epoch_work = 0;
  for (size_t fold = 0; fold < trainers_.size(); ++fold) {
    epoch_work += step_work_[fold] * static_cast<double>(trainers_[fold]->steps_per_epoch());
  }
  const double one_step = 1 / static_cast<double>(trainers_.front()->steps_per_epoch());
  const double share = std::min(1.0, epoch_share_ + std::max(one_step, work / epoch_work));
  crew_->pool->for_each(trainers_.size(), [&](size_t fold) {
    Trainer& trainer = *trainers_[fold];
    const size_t steps = trainer.steps_per_epoch();
    trainer.train_until(
        epochs_ * steps + static_cast<size_t>(std::ceil(share * static_cast<double>(steps))), stop);
  });
  work_ += (share - std::exchange(epoch_share_, share)) * epoch_work;
  validated_ = false;
  dropped_members_ = 0;
  for (const auto& trainer : trainers_) {
    dropped_members_ += trainer->dropped_members();
    diverged_ = diverged_ || trainer->diverged();
  }
}

void Bag::advance(double work, const StopSignal& stop) {
  if (trainers_.empty()) start_trainers();
  train(work, stop);
  if (epoch_share_ == 1) validate(stop);
  if (epoch_share_ == 1 && validated_) {
    ++epochs_;
    epoch_share_ = 0;
    const bool stale = config_.patience > 0 && best_ && epochs_ - best_->epochs > config_.patience;
    finished_ = epochs_ == config_.epochs || stale;
  }
  finished_ = finished_ || diverged_;
  if (finished_) trainers_.clear();
}

bool Bag::validate_fold(size_t fold, const StopSignal& stop, Checkpoint::FoldState& state) const {
  const Trainer& trainer = *trainers_[fold];
  const Fold& rows = *data_->folds[fold].rows;
  const size_t members = plan_->members - trainer.dropped_members();
  if (rows.deployed) state.weights = trainer.weights();
  state.predictions.reset(rows.validation.size(), data_->outputs());
  if (config_.keep_members > 0) state.by_member.assign(members, state.predictions);
  return trainer.predict(rows.validation, stop,
                         [&](size_t member, size_t first, const Matrix& part) {
                           state.predictions.add(part, 1 / static_cast<double>(members), first);
                           if (!state.by_member.empty()) {
                             state.by_member[member].add(part, 1, first);
                           }
                         });
}

void Bag::validate(const StopSignal& stop) {
  if (validated_ || diverged_) return;
  Checkpoint checkpoint{.folds = std::vector<Checkpoint::FoldState>(trainers_.size()),
                        .precision = config_.precision,
                        .epochs = epochs_ + 1};
  std::atomic<bool> complete = true;
  crew_->pool->for_each(trainers_.size(), [&](size_t fold) {
    if (!validate_fold(fold, stop, checkpoint.folds[fold])) complete = false;
  });
  if (!complete) return;
  work_ += validation_work();
  validated_ = true;
  checkpoint.score(*data_);
  diverged_ = !std::isfinite(checkpoint.loss);
  if (diverged_) return;
  latest_ = std::make_shared<const Checkpoint>(std::move(checkpoint));
  if (!best_ || config_.patience == 0 || latest_->loss < best_->loss) best_ = latest_;
}

}  // namespace priorfit::nn
