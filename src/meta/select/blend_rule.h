#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "meta/answers.h"
#include "meta/select/climb.h"

// Rule TE: a set deploys the blend that 40 steps of greedy selection make of it.
namespace priorfit::meta {

/// A pool's predictions on one task. It does not own them.
class BlendTask {
 public:
  /// `seed` draws its worlds.
  BlendTask(Answers validation, Answers test, Predictions on_validation, Predictions on_test,
            uint64_t seed);

  size_t configs() const { return working_.size(); }
  /// The test loss of the blend of `subset`, chosen on the original split or in `world`; or if all
  /// of its members failed, the task's worst.
  std::vector<double> losses(std::span<const Subset> subsets, std::optional<size_t> world) const;
  /// By config, the same for `subset` with that one added.
  std::vector<double> extended_losses(const Subset& subset, std::optional<size_t> world) const;

 private:
  Answers in_world(std::optional<size_t> world) const;
  Subset working_members(Subset subset) const;
  double test_loss(std::span<const uint32_t> picks) const;

  Answers validation_;
  Answers test_;
  Predictions on_validation_;
  Predictions on_test_;
  uint64_t seed_;
  std::vector<bool> working_;
  double worst_ = 0;
};

/// `matches_per_step` of the matches judge each step, in turn, and each task starts on another. If
/// `bootstrap` is false, every world is the original split. The tasks and the pool must outlive it.
struct BlendClimb {
  std::span<const BlendTask> tasks;
  std::vector<Match> matches;
  size_t matches_per_step = 1;
  bool bootstrap = true;
};

std::unique_ptr<Objective> blend_rule_objective(BlendClimb climb, ThreadPool& pool);

}  // namespace priorfit::meta
