#include "learners/trees/fold_data.h"

#include <utility>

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

}  // namespace

FoldData::FoldData(const Problem& problem, const Fold& fold, const ScaledLabels& scaled,
                   const Binning& binning, BinColumns training_bins, BinColumns validation_bins)
    : fold(&fold),
      binning(&binning),
      features(problem.data->features.view()),
      training(binning, std::move(training_bins), *problem.pool),
      validation(std::move(validation_bins)),
      readout{.scale = scaled.scale, .link = link_for(problem)} {
  const auto& [labels, scale] = scaled;
  double centre = 0;
  if (classifies()) {
    readout.base = class_log_odds(labels, fold.training, problem.data->schema.target.classes.size(),
                                  readout.link);
  } else {
    const Moments moments = scaled_moments(labels, fold.training, scale);
    centre = scale * moments.mean;
    readout.base = {centre};
    target_spread = moments.deviation;
  }
  training_labels = pad(labels, fold.training, centre, scale);
  validation_labels = pad(labels, fold.validation, centre, scale);
}

}  // namespace priorfit
