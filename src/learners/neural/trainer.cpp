#include "learners/neural/trainer.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <vector>

#include "learners/neural/gradient.h"
#include "learners/neural/work.h"

namespace priorfit::nn {
namespace {

/// `weights` in the precision of products.
Tensor as_operands(const Tensor& weights, Precision precision, Storage& storage, Worker& worker) {
  if (precision == Precision::kFloat32) return weights;
  const Tensor operands = worker.hold(storage, weights.shape(precision));
  worker.device->combine({.x = weights, .out = operands});
  return operands;
}

Tensor upload(const Weights& weights, Storage& storage, const Worker& worker) {
  const Tensor tensor = worker.hold(storage, {.columns = weights.values().size()});
  std::ranges::copy(weights.values(), tensor.row(0));
  return tensor;
}

Weights download(const std::shared_ptr<const Plan>& plan, const Tensor& tensor) {
  Weights weights(plan);
  std::copy_n(tensor.row(0), plan->size, weights.values().begin());
  return weights;
}

/// More shards feed more cores, but each has gradients to clear and add. Folds feed cores for free.
size_t count_shards(double step_work, size_t folds) {
  constexpr double kWorkPerSquaredShard = 1.5e-5;
  constexpr double kMostShards = 8;
  const double shards = std::sqrt(step_work / kWorkPerSquaredShard) / static_cast<double>(folds);
  return std::bit_floor(static_cast<size_t>(std::clamp(shards, 1.0, kMostShards)));
}

const Rows& training_rows(const Job& job) { return job.data->folds[job.fold].rows->training; }

}  // namespace

Trainer::State::State(const Job& job, const Weights& start, Worker& worker)
    : plan(start.shared_plan()),
      weights(upload(start, weight_storage, worker)),
      operands(as_operands(weights, job.config->precision, operand_storage, worker)),
      average(job.config->averaging > 0 ? upload(start, average_storage, worker) : weights),
      optimizer(*plan, job.config->optimizer, job.config->precision, worker),
      batches(training_rows(job), job.config->batch_for(training_rows(job).size()),
              job.config->share_batches ? 1 : plan->members, derive_seed(job.seed, 0)) {}

Trainer::Trainer(const Job& job, const Weights& start)
    : job_(job),
      state_(std::make_unique<State>(job, start, *job.crew->workers.borrow())),
      steps_per_epoch_(divide_up(training_rows(job).size(), state_->batches.batch_size())),
      shards_(count_shards(step_work(start.plan(), *job.config, state_->batches.batch_size()),
                           job.data->folds.size())) {}

void Trainer::train_until(size_t steps, const StopSignal& stop) {
  const auto worker = job_.crew->workers.borrow();
  while (steps_ < steps && !diverged_ && !stop.raised()) step(*worker);
}

double Trainer::pace() const {
  if (job_.config->schedule == RateSchedule::kConstant) return 1;
  constexpr double kWarmUp = 0.05;
  const double done = (static_cast<double>(steps_) - 0.5) /
                      static_cast<double>(job_.config->epochs * steps_per_epoch_);
  return std::min(done / kWarmUp, (1 - done) / (1 - kWarmUp));
}

void Trainer::step(Worker& worker) {
  const NetworkConfig& config = *job_.config;
  State& state = *state_;
  const Plan& plan = *state.plan;
  const Tensor gradient =
      compute_gradient({.pass = {.plan = &plan,
                                 .weights = state.weights.data,
                                 .operands = state.operands.data,
                                 .precision = config.precision,
                                 .training = true,
                                 .seed = derive_seed(job_.seed, ++steps_)},
                        .batch = job_.data->batch(state.batches.next(), state.batches.orders()),
                        .supervision = job_.data->supervision(job_.fold),
                        .shards = shards_},
                       worker, *job_.crew);
  if (!state.optimizer.step(state.weights, state.operands, gradient, pace(), worker)) {
    drop_diverged_members(gradient, worker);
    return;
  }

  if (config.averaging == 0) return;
  // The average covers a fixed share of the steps so far, so it suits a run of any length.
  const auto rate =
      static_cast<float>(1 / (1 + config.averaging * static_cast<double>(state.averaged++)));
  for (const Slot& slot : plan.slots) {
    if (slot.role == Slot::Role::kBins) continue;
    const Tensor average = slot.in(state.average.data);
    worker.device->combine({.x_factor = 1 - rate,
                            .x = average,
                            .y_factor = rate,
                            .y = slot.in(state.weights.data),
                            .out = average});
  }
}

void Trainer::drop_diverged_members(const Tensor& gradient, Worker& worker) {
  const Plan& plan = *state_->plan;
  std::vector<size_t> healthy;
  for (size_t member = 0; member < plan.members; ++member) {
    const auto is_finite = [&](const Slot& slot) {
      return !slot.per_member || !slot.trained() ||
             std::isfinite(
                 worker.device->sum_squares(slot.in(gradient.data).slice({.first = member})));
    };
    if (std::ranges::all_of(plan.slots, is_finite)) healthy.push_back(member);
  }
  diverged_ = healthy.empty() || healthy.size() == plan.members;
  if (diverged_) return;
  dropped_members_ += plan.members - healthy.size();
  state_ =
      std::make_unique<State>(job_, download(state_->plan, state_->weights).keep(healthy), worker);
}

Weights Trainer::weights() const { return download(state_->plan, state_->average); }

bool Trainer::predict(const Rows& rows, const StopSignal& stop, const MemberSink& sink) const {
  Crew& crew = *job_.crew;
  const Precision precision = job_.config->precision;
  const auto leader = crew.workers.borrow();
  const Tensor operands = as_operands(state_->average, precision, leader->temporaries[0], *leader);
  const Pass pass{.plan = state_->plan.get(),
                  .weights = state_->average.data,
                  .operands = operands.data,
                  .precision = precision};
  const ScoreMap& score_map = job_.data->folds[job_.fold].score_map;
  // Always whole batches, as code for products of their shape exists already.
  const size_t batch_size = state_->batches.batch_size();
  std::atomic<bool> complete = true;
  crew.pool->for_chunks(rows.size(), batch_size, [&](size_t begin, size_t end) {
    if (stop.raised()) {
      complete = false;
      return;
    }
    Rows batch(batch_size, rows[begin]);
    std::copy(&rows[begin], &rows[end - 1] + 1, batch.begin());
    const auto worker = crew.workers.borrow();
    Matrix predictions;
    run_members(*worker->device, pass, job_.data->batch(batch), worker->tapes,
                [&](Members tile, const Tensor& scores) {
                  score_map.apply(tile, scores, begin, predictions, sink);
                });
  });
  return complete;
}

}  // namespace priorfit::nn
