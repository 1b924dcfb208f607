#pragma once

#include <cstddef>

#include "learners/neural/config.h"
#include "model/neural/plan.h"

// Work in the units of learners/learner.h, counted from a network's shapes.
namespace priorfit::nn {

/// Of training on one batch, the optimiser included.
double step_work(const Plan& plan, const NetworkConfig& config, size_t batch_size);

/// Of predicting one row of a batch.
double row_work(const Plan& plan, Precision precision);

constexpr size_t kTypicalBestEpoch = 20;

/// A guess for one fit on all of `data`.
double fit_work(const NetworkConfig& config, const Dataset& data);

/// Floating-point operations in the products that train on one row, without padding.
double training_flops(const Plan& plan);

}  // namespace priorfit::nn
