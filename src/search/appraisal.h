#pragma once

#include "model/graph.h"
#include "priorfit/model.h"
#include "search/setup.h"

namespace priorfit {

struct Appraisal {
  Assessment assessment;
  double expected_loss = 0;  ///< On new rows.
};

/// Of the blend `output`, from its validation `predictions` and the `optimism` of their loss.
Appraisal appraise(const Setup& setup, const StagePtr& output, const Matrix& predictions,
                   double optimism);

}  // namespace priorfit
