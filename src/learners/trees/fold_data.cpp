#include "learners/trees/fold_data.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

namespace priorfit {
namespace {

Link link_for(const Problem& problem) {
  const Task task = problem.data->schema.target.task;
  if (task == Task::kRegression) return problem.log_target ? Link::kExpm1 : Link::kIdentity;
  return task == Task::kBinary ? Link::kSigmoid : Link::kSoftmax;
}

/// The power of two that brings the targets' range near 1, so floats can hold them and their
/// squares. Dividing by it is exact, so it carries no information between folds.
double scale_for(std::span<const double> targets) {
  const auto [least, most] = std::ranges::minmax(targets);
  return most > least ? std::ldexp(1.0, std::ilogb(most / 2 - least / 2)) : 1;
}

std::vector<double> class_log_odds(const Labels& labels, const Rows& rows, size_t classes,
                                   Link link) {
  std::vector<double> scores(classes);
  for (const uint32_t row : rows) {
    scores[static_cast<size_t>(labels.values[row])] += labels.weights[row];
  }
  const double total = std::reduce(scores.begin(), scores.end());
  // A class that this fold lacks still gets a chance: that of half a row.
  for (double& score : scores) {
    score = std::log(score > 0 ? score / total : 0.5 / static_cast<double>(rows.size()));
  }
  if (link == Link::kSigmoid) return {scores[1] - scores[0]};
  return scores;
}

template <typename Term>
double weighted_mean(const Labels& labels, const Rows& rows, const Term& term) {
  double sum = 0;
  double weight = 0;
  for (const uint32_t row : rows) {
    sum += labels.weights[row] * term(labels.values[row]);
    weight += labels.weights[row];
  }
  return sum / weight;
}

PaddedLabels pad(const Labels& labels, const Rows& rows, double centre, double scale) {
  const size_t size = round_up(rows.size(), kVectorBytes);
  PaddedLabels padded{.targets = AlignedVector<float>(size), .weights = AlignedVector<float>(size)};
  for (size_t i = 0; i < rows.size(); ++i) {
    padded.targets[i] = static_cast<float>(labels.values[rows[i]] / scale - centre / scale);
    padded.weights[i] = static_cast<float>(labels.weights[rows[i]]);
  }
  return padded;
}

Labels labels_to_fit(const Problem& problem) {
  Labels labels = problem.data->labels;
  const std::span weights = std::span(labels.weights).first(problem.data->training_rows);
  const double mean =
      std::reduce(weights.begin(), weights.end()) / static_cast<double>(weights.size());
  for (double& weight : labels.weights) weight /= mean;
  if (problem.log_target) {
    for (double& value : labels.values) value = std::log1p(value);
  }
  return labels;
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
    centre = scale * weighted_mean(labels, fold.training, [&](double y) { return y / scale; });
    data.readout.base = {centre};
    data.target_spread = std::sqrt(weighted_mean(
        labels, fold.training, [&](double y) { return std::pow(y / scale - centre / scale, 2); }));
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
