#include "learners/neural/training_data.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "learners/targets.h"

namespace priorfit::nn {
namespace {

std::vector<float> scaled_rows(const Scaling& scaling, const Matrix& features, ThreadPool& pool) {
  constexpr size_t kChunkRows = 512;
  const size_t columns = scaling.columns.size();
  std::vector<float> values(features.rows() * columns);
  pool.for_chunks(features.rows(), kChunkRows, [&](size_t begin, size_t end) {
    Matrix scaled;
    scaling.apply(features.view().slice(begin, end - begin), scaled);
    write_rows(scaled.view(), &values[begin * columns]);
  });
  return values;
}

TrainingData::FoldTargets prepare_fold(const Problem& problem, const Fold& fold,
                                       const ScaledLabels& scaled) {
  const auto& [labels, scale] = scaled;
  TrainingData::FoldTargets prepared{.rows = &fold,
                                     .targets = std::vector<float>(labels.size()),
                                     .score_map = {.link = link_for(problem)},
                                     .base_scores = {0},
                                     .judge = training_loss(problem, fold.validation)};
  const TargetSchema& target = problem.data->schema.target;
  ScoreMap& map = prepared.score_map;

  Moments moments{.mean = 0, .deviation = 1};
  if (target.task == Task::kRegression) {
    moments = scaled_moments(labels, fold.training, scale);
    const auto [low, high] =
        std::ranges::minmax(fold.training | std::views::transform([&](uint32_t row) {
                              return scaled.labels.values[row];
                            }));
    map = {.link = map.link,
           .centre = scale * moments.mean,
           .scale = scale * moments.deviation,
           .low = low,
           .high = high};
  } else {
    prepared.base_scores = class_log_odds(labels, fold.training, target.classes.size(), map.link);
  }
  if (moments.deviation == 0) return prepared;
  for (const uint32_t row : fold.training) {
    prepared.targets[row] =
        static_cast<float>((labels.values[row] / scale - moments.mean) / moments.deviation);
  }
  return prepared;
}

}  // namespace

TrainingData::TrainingData(const Problem& problem, ScalingMethod method)
    : room(problem.room), folds(problem.split->folds.size()) {
  room.require(sizeof(float) * problem.data->features.values().size());
  ThreadPool& pool = *problem.pool;
  if (problem.data->features.columns() > 0) {
    ScaledInputs scaled = fit_scaling(*problem.data, method, pool);
    values = scaled_rows(scaled.scaling, problem.data->features, pool);
    inputs = std::move(scaled.inputs);
    scaling = make_stage(std::move(scaled.scaling));
  }
  const ScaledLabels labels(problem);
  weights.assign(labels.labels.weights.begin(), labels.labels.weights.end());
  pool.for_each(folds.size(), [&](size_t i) {
    folds[i] = prepare_fold(problem, problem.split->folds[i], labels);
  });
  const Rows validated = problem.split->validation_rows();
  validation_rows = validated.size();
  judge = training_loss(problem, validated);
}

}  // namespace priorfit::nn
