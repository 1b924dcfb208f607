#include "meta/cell.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "search/schedule.h"

namespace priorfit::meta {
namespace {

Matrix predict(const StagePtr& member, const Matrix& features, size_t outputs) {
  constexpr size_t kTileRows = 1024;
  const Graph graph(member);
  Graph::Scratch scratch;
  Matrix predictions(features.rows(), outputs);
  for (size_t first = 0; first < features.rows(); first += kTileRows) {
    const size_t count = std::min(kTileRows, features.rows() - first);
    predictions.add(graph.run(features.view().slice(first, count), scratch), 1, first);
  }
  return predictions;
}

}  // namespace

Cell fit_cell(const Dataset& data, const Split& split, const Matrix& test_features,
              const Config& config, uint64_t seed) {
  ThreadPool alone(1);
  TrialResult result = run_trial({.data = &data, .split = &split, .pool = &alone}, config, seed);
  Snapshot& snapshot = result.snapshot;
  if (!snapshot.member) return {.error = result.report.error};
  return {.validation = std::move(snapshot.predictions),
          .test = predict(snapshot.member, test_features, data.schema.target.outputs()),
          .work = result.report.work};
}

Cell fit_cell(const MetaTask& task, const Config& config, uint64_t seed) {
  Rows rows = task.training;
  std::ranges::copy(task.validation, std::back_inserter(rows));
  const Dataset data = dataset_of(task, rows, task.training.size());
  return fit_cell(data, split_dataset(data, {}), task.features.take(task.test), config, seed);
}

}  // namespace priorfit::meta
