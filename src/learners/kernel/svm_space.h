#pragma once

#include <cstddef>

#include "features/scaling_finder.h"
#include "features/target_encoding.h"
#include "learners/space.h"
#include "model/kernel_machine.h"

// The svm family's hyperparameters and built-in configs.
namespace priorfit {

struct SvmParams {
  bool ridge = false;
  SupportRows::Kernel kernel = SupportRows::Kernel::kRbf;
  double gamma_scale = 1;
  double c = 0;  ///< Zero for a path.
  double epsilon = 0;
  bool weigh_columns = false;
  size_t max_rows = 0;
  ScalingMethod scaling = ScalingMethod::kStandard;
  Encoding encoding = Encoding::kOneHot;
};

const Space& svm_space();
SvmParams read_svm_params(const Params& params);

Params draw_svm(size_t id);
double estimate_svm_work(const Params& params, const Dataset& data);
Params hasten_svm(Params params, double speedup);

}  // namespace priorfit
