#pragma once

#include <cstddef>

#include "priorfit/model.h"

namespace priorfit {

/// What a model holds of its training data, beside weights and thresholds. docs/model-file.md says
/// what each kind gives away.
struct Retention {
  size_t category_names = 0;
  size_t column_quantiles = 0;
  size_t hashed_terms = 0;
  size_t hashed_combinations = 0;
  size_t support_rows = 0;  ///< Each counts once for each kernel machine that has it.
};

Retention retention_of(const Model& model);

}  // namespace priorfit
