#include "learners/trees/fold_data.h"

#include <optional>
#include <utility>

#include "learners/targets.h"

namespace priorfit {
namespace {

PaddedLabels pad(const Labels& labels, const Rows& rows, double centre, double scale) {
  const size_t size = round_up(rows.size(), kVectorBytes);
  PaddedLabels padded{.targets = AlignedVector<float>(size), .weights = AlignedVector<float>(size)};
  for (size_t i = 0; i < rows.size(); ++i) {
    padded.targets[i] = static_cast<float>(labels.values[rows[i]] / scale - centre / scale);
    padded.weights[i] = static_cast<float>(labels.weights[rows[i]]);
  }
  return padded;
}

FoldData prepare_fold(const Problem& problem, const Fold& fold, const Labels& labels, double scale,
                      const Binning& binning, const BinColumns& bins) {
  ThreadPool& pool = *problem.pool;
  FoldData data{.training = TrainingBins(binning, take_rows(bins, fold.training, pool), pool),
                .validation = take_rows(bins, fold.validation, pool),
                .readout = {.scale = scale, .link = link_for(problem)}};
  double centre = 0;
  if (data.classifies()) {
    data.readout.base = class_log_odds(
        labels, fold.training, problem.data->schema.target.classes.size(), data.readout.link);
  } else {
    const Moments moments = scaled_moments(labels, fold.training, scale);
    centre = scale * moments.mean;
    data.readout.base = {centre};
    data.target_spread = moments.deviation;
  }
  data.training_labels = pad(labels, fold.training, centre, scale);
  data.validation_labels = pad(labels, fold.validation, centre, scale);
  return data;
}

}  // namespace

BinnedFolds bin_folds(const Problem& problem, const BinOptions& options) {
  const Dataset& data = *problem.data;
  ThreadPool& pool = *problem.pool;
  BinnedFolds binned{.binning = make_stage(fit_binning(data, options, pool))};
  const auto& binning = std::get<Binning>(binned.binning->operation);
  BinColumns bins;
  bins.reset(data.rows(), binning.columns.size());
  pool.for_each(binning.columns.size(), [&](size_t j) {
    binning.columns[j].apply(data.features.column(binning.columns[j].feature), bins.column(j));
  });

  const Labels labels = labels_to_fit(problem);
  const double scale = data.schema.target.task == Task::kRegression ? scale_for(labels.values) : 1;
  std::vector<std::optional<FoldData>> folds(problem.split->folds.size());
  pool.for_each(folds.size(), [&](size_t i) {
    folds[i] = prepare_fold(problem, problem.split->folds[i], labels, scale, binning, bins);
  });
  for (std::optional<FoldData>& fold : folds) {
    if (fold) binned.folds.push_back(std::move(*fold));
  }
  return binned;
}

}  // namespace priorfit
