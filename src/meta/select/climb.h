#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// PriorTune's greedy selection, whatever the rule that deploys a set.
namespace priorfit::meta {

/// Positions in a pool of configs.
using Subset = std::vector<uint32_t>;

/// One contest on every task: a world, and the subsets that the selection meets in it.
struct Match {
  size_t world = 0;
  std::vector<Subset> references;
};

/// 2 for each reference loss that `loss` beats, and 1 for each that it equals.
inline uint32_t credit_of(double loss, std::span<const double> reference_losses) {
  uint32_t credit = 0;
  for (const double other : reference_losses) {
    credit += (loss < other ? 1 : 0) + (loss <= other ? 1 : 0);
  }
  return credit;
}

/// The credit that a growing selection earns, over tasks and matches.
class Objective {
 public:
  virtual ~Objective() = default;
  /// By config, what adding it would change. Those of the selection do not matter.
  virtual std::vector<int64_t> gains() = 0;
  virtual void add(uint32_t config) = 0;
};

/// Adds the config of the greatest gain, even a negative one, and returns it. Ties go to the
/// first. With `costs`, gains count per unit of cost, and losses count times the cost.
uint32_t climb_step(Objective& objective, std::span<const uint32_t> selected,
                    std::span<const double> costs);

}  // namespace priorfit::meta
