#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "meta/select/climb.h"

// Rule T: a set deploys its member of the lowest validation loss.
namespace priorfit::meta {

constexpr size_t kMostConfigs = 65'536;

/// A view of a grid's losses, tasks by configs. They are NaN where a fit failed.
struct Losses {
  size_t tasks = 0;
  size_t configs = 0;
  std::span<const double> validation;
  std::span<const double> test;
  /// Tasks by configs by worlds: what a world adds to the validation loss. If it is empty, every
  /// world is the original split.
  std::span<const float> deltas;
};

/// The test loss of the member that `subset` deploys on the original split; or if all of them
/// failed, the task's worst.
double deployed_loss(const Losses& losses, size_t task, std::span<const uint32_t> subset);

/// It copies what it needs of `losses`: four bytes for each task, config and match.
std::unique_ptr<Objective> best_rule_objective(const Losses& losses, std::span<const Match> matches,
                                               ThreadPool& pool);

}  // namespace priorfit::meta
