#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "metrics/metrics.h"
#include "priorfit/model.h"

namespace priorfit {

/// A loss's 95% interval, around `centre`: a jackknife that leaves out a block at a time.
std::pair<double, double> loss_interval(const Metric& metric, const Outcomes& outcomes,
                                        double centre);

/// The loss of always predicting the mean of `training`, or for `mae` its median.
double baseline_loss(const Metric& metric, const Outcomes& outcomes, const Labels& training);

/// A regression's rows by tenths of the predictions; a classifier's by tenths of probability, that
/// of the likeliest class unless the task is binary and `top_label` is not set. None is empty.
std::vector<ValidationBin> bin_predictions(const Outcomes& outcomes, bool top_label = false);

/// At most a few hundred, the commonest first.
std::vector<Confusion> count_confusions(const Outcomes& outcomes);

/// The value that each of the ascending `shares` of the weight lies at or below.
std::vector<double> weighted_quantiles(const Labels& values, std::span<const double> shares);

}  // namespace priorfit
