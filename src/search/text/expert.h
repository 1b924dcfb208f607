#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/description.h"
#include "search/text/profile.h"

namespace priorfit {

constexpr std::array kTiers{"text-simple", "text-medium", "text-complex"};

/// What one search of a tier earned on one data set.
struct Episode {
  TextProfile state{};
  size_t tier = 0;
  double reward = 0;
};

/// ExpertRL-HPO's deep Q-network, which values each tier. An episode is one decision, so a value is
/// simply the reward to expect.
class QNetwork {
 public:
  /// It standardises by the mean and spread of `states`.
  QNetwork(std::span<const TextProfile> states, uint64_t seed);
  /// Throws InputError or Json's own exceptions.
  explicit QNetwork(const Json& stored);

  std::array<double, kTiers.size()> values(const TextProfile& state) const;
  /// Adam steps on the Huber loss of random batches of `replay`. Returns the last batch's.
  double train(std::span<const Episode> replay, size_t steps, uint64_t seed);
  Json to_json() const;

 private:
  TextProfile mean_{};
  TextProfile deviation_{};
  std::vector<float> weights_;  ///< Layer after layer; each has a last column of biases.
};

struct Expert {
  std::string name;
  QNetwork network;
  std::array<Params, kTiers.size()> best_configs;
};

/// From the text of an experts.json, which `source` names. Throws InputError.
std::vector<Expert> parse_experts(std::string_view text, const std::string& source);
const std::vector<Expert>& shipped_experts();

}  // namespace priorfit
