#pragma once

#include <cstddef>

#include "features/scaling_finder.h"
#include "features/target_encoding.h"
#include "learners/linear/solver.h"
#include "learners/space.h"

// The linear family's hyperparameters and built-in configs.
namespace priorfit {

struct LinearParams {
  LinearLoss loss = LinearLoss::kLogistic;
  double c = 0;  ///< Zero for a path.
  ScalingMethod scaling = ScalingMethod::kStandard;
  Encoding encoding = Encoding::kOneHot;
  bool stochastic = false;
  double learning_rate = 0;
  size_t epochs = 0;
};

const Space& linear_space();
LinearParams read_linear_params(const Params& params);

constexpr size_t kLinearPortfolioSize = 6;
Params draw_linear(size_t id);
double estimate_linear_work(const Params& params, const Dataset& data);

}  // namespace priorfit
