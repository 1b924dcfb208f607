#pragma once

#include <cstddef>
#include <span>

#include "table/dataset.h"

namespace priorfit {

struct RankingScores {
  double roc_auc = 0;
  double average_precision = 0;  ///< The step-wise area under the precision-recall curve.
};

/// How well `scores` put class `positive` first, in a stretch of rows. Both are NaN unless there
/// are rows of that class and of another.
RankingScores rank(std::span<const double> scores, const Labels& labels, size_t positive,
                   size_t begin, size_t end);

}  // namespace priorfit
