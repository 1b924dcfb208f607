#pragma once

#include <cstddef>

#include "learners/neural/config.h"
#include "learners/neural/training_data.h"
#include "model/neural/plan.h"

// Work in the units of learners/learner.h, counted from a network's shapes.
namespace priorfit::nn {

/// Of training on one batch, the optimiser included.
double step_work(const Plan& plan, const NetworkConfig& config, size_t batch_size);

/// Of predicting one row of a batch.
double row_work(const Plan& plan, Precision precision);

/// Of `steps` of greedy selection among `candidates`.
double selection_work(const TrainingData& data, size_t steps, size_t candidates);

constexpr size_t kTypicalBestEpoch = 20;

/// A guess for one fit on all of `data`.
double fit_work(const NetworkConfig& config, const Dataset& data);

/// Floating-point operations in the products that train on one row, without padding.
double training_flops(const Plan& plan);

}  // namespace priorfit::nn
