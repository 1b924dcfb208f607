#include "learners/path_trial.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "metrics/calibration.h"

namespace priorfit {

PathTrial::PathTrial(const Problem& problem, std::vector<std::unique_ptr<FoldPath>> paths,
                     PathRules rules)
    : split_(problem.split),
      paths_(std::move(paths)),
      rules_(std::move(rules)),
      labels_(problem.data->labels.take(split_->validation_rows())),
      judge_(training_loss(problem, split_->validation_rows())),
      latest_(paths_.size()),
      seconds_(paths_.size()) {}

void PathTrial::run_task(size_t task, const StopSignal& stop) {
  // A solve may not hear the deadline, and can take several times as long as the one before.
  constexpr double kGrowth = 4;
  if (kGrowth * seconds_[task] > stop.seconds_left() && has_model()) cut_short_ = true;
  if (latest_[task] || cut_short_ || stop.raised()) return;
  const Stopwatch clock;
  latest_[task] = paths_[task]->fit(rounds_, stop);
  seconds_[task] = clock.seconds();
}

void PathTrial::end_step() {
  constexpr double kLeastGain = 2e-4;
  if (!std::ranges::all_of(latest_, &std::optional<PathPoint>::has_value)) return;
  std::vector<PathPoint> points;
  std::vector<Matrix> parts;
  for (std::optional<PathPoint>& latest : latest_) {
    PathPoint& point = points.emplace_back(std::exchange(latest, {}).value_or(PathPoint()));
    std::visit(
        [&](const auto& model) {
          model.readout.apply(point.scores.rows(), point.scores, parts.emplace_back());
        },
        point.model);
  }
  const Matrix scores = stack_rows(parts);
  // A shift for each of many classes would fit the very labels that judge it.
  const Readout readout =
      rules_.margins ? fit_readout(scores, labels_, scores.columns() == 1) : rules_.readout;
  Matrix predictions;
  readout.apply(scores.rows(), scores, predictions);
  const double loss = judge_(predictions);
  ++rounds_;
  if (!has_model() && !std::isfinite(loss)) {
    throw std::runtime_error("the validation loss is not finite");
  }
  if (!has_model() || loss < (1 - kLeastGain) * loss_) gained_at_ = rounds_;
  if (!has_model() || loss < loss_) {
    best_ = std::move(points);
    readout_ = readout;
    predictions_ = std::move(predictions);
    loss_ = loss;
    best_rounds_ = rounds_;
  }
}

double PathTrial::work() const {
  const double scoring = rules_.margins ? 200e-9 : 20e-9;
  double total = scoring * static_cast<double>(rounds_ * labels_.size() * rules_.readout.scores());
  for (const auto& path : paths_) total += path->work();
  return total;
}

double PathTrial::row_work() const {
  double total = 0;
  for (size_t i = 0; i < best_.size(); ++i) {
    total += split_->folds[i].deployed ? best_[i].row_work : 0;
  }
  return total;
}

Snapshot PathTrial::snapshot() const {
  std::vector<StagePtr> stages;
  for (size_t i = 0; i < best_.size(); ++i) {
    if (!split_->folds[i].deployed) continue;
    const auto deploy = [&](auto model) {
      Readout readout = readout_;
      for (size_t k = 0; k < readout.scores(); ++k) {
        readout.base[k] += readout.scale * model.readout.base[k];
      }
      model.readout = std::move(readout);
      return make_stage(std::move(model), {best_[i].input});
    };
    stages.push_back(std::visit(deploy, best_[i].model));
  }
  return {.member = average_stages(std::move(stages)),
          .predictions = predictions_,
          .rounds = static_cast<uint32_t>(best_rounds_),
          .cut_short = cut_short_};
}

}  // namespace priorfit
