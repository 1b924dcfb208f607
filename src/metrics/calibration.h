#pragma once

#include <optional>
#include <vector>

#include "base/matrix.h"
#include "metrics/metrics.h"
#include "model/readout.h"

namespace priorfit {

/// Platt's scaling: one positive factor on a classifier's `scores`, and `shifts` for each, that
/// give the least log loss. Weak priors keep them finite when the scores separate the classes.
Readout fit_readout(const Matrix& scores, const Labels& labels, bool shifts = true);

// These two fit on each half of the rows and judge on the other. They give nothing unless that
// shows a gain, and else the fit on all rows.

/// The gain in log loss must be over half a standard error, and for shifts over two.
std::optional<Calibration> calibrate(const Outcomes& outcomes);

/// `TargetSchema::class_factors` for a metric on labels: a threshold for two classes, or else a
/// power of the classes' shares.
std::vector<double> tune_class_factors(const Metric& metric, const Outcomes& outcomes);

}  // namespace priorfit
