#include "search/text/expert.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/random.h"
#include "learners/families.h"
#include "learners/portfolio_text.h"
#include "learners/shipped.h"

namespace priorfit {
namespace {

using Eigen::VectorXf;

constexpr std::array<Eigen::Index, 4> kWidths{kMetaFeatures.size(), 64, 64, kTiers.size()};
constexpr size_t kLayers = kWidths.size() - 1;

constexpr size_t offset_of(size_t layer) {
  return layer == 0 ? 0 : offset_of(layer - 1) + kWidths.at(layer) * (kWidths.at(layer - 1) + 1);
}

template <typename Float>
auto layer_in(Float* weights, size_t layer) {
  using Layer = std::conditional_t<std::is_const_v<Float>, const Eigen::MatrixXf, Eigen::MatrixXf>;
  return Eigen::Map<Layer>(weights + offset_of(layer), kWidths.at(layer + 1),
                           kWidths.at(layer) + 1);
}

/// Each layer's input, with a 1 for its biases; and last the values.
std::array<VectorXf, kWidths.size()> forward(const float* weights, const TextProfile& state,
                                             const TextProfile& mean,
                                             const TextProfile& deviation) {
  constexpr double kReach = 3;
  std::array<VectorXf, kWidths.size()> units;
  for (size_t layer = 0; layer < units.size(); ++layer) {
    units.at(layer).setOnes(kWidths.at(layer) + 1);
  }
  for (size_t j = 0; j < state.size(); ++j) {
    units[0][static_cast<Eigen::Index>(j)] = static_cast<float>(
        std::clamp((state.at(j) - mean.at(j)) / deviation.at(j), -kReach, kReach));
  }
  for (size_t layer = 0; layer < kLayers; ++layer) {
    const VectorXf sums = layer_in(weights, layer) * units.at(layer);
    units.at(layer + 1).head(sums.size()) = layer + 1 < kLayers ? VectorXf(sums.cwiseMax(0)) : sums;
  }
  return units;
}

}  // namespace

QNetwork::QNetwork(std::span<const TextProfile> states, uint64_t seed)
    : weights_(offset_of(kLayers)) {
  const auto count = static_cast<double>(states.size());
  for (size_t j = 0; j < mean_.size(); ++j) {
    double variance = 0;
    for (const TextProfile& state : states) mean_.at(j) += state.at(j) / count;
    for (const TextProfile& state : states) {
      variance += std::pow(state.at(j) - mean_.at(j), 2) / count;
    }
    deviation_.at(j) = std::max(1e-6, std::sqrt(variance));
  }
  // The last layer starts at zero, so that the tiers differ only by what is learned.
  Random random(seed);
  for (size_t layer = 0; layer + 1 < kLayers; ++layer) {
    for (size_t i = offset_of(layer); i < offset_of(layer + 1); ++i) {
      weights_[i] = static_cast<float>((2 * random.uniform() - 1) / std::sqrt(kWidths.at(layer)));
    }
  }
}

QNetwork::QNetwork(const Json& stored)
    : mean_(stored.at("mean").get<TextProfile>()),
      deviation_(stored.at("deviation").get<TextProfile>()),
      weights_(stored.at("weights").get<std::vector<float>>()) {
  if (weights_.size() != offset_of(kLayers) || std::ranges::min(deviation_) <= 0) {
    reject("a network has the wrong shape");
  }
}

Json QNetwork::to_json() const {
  Json weights = Json::array();
  for (const float weight : weights_) weights.push_back(std::round(weight * 1e4) / 1e4);
  return {{"mean", mean_}, {"deviation", deviation_}, {"weights", weights}};
}

std::array<double, kTiers.size()> QNetwork::values(const TextProfile& state) const {
  const VectorXf last = forward(weights_.data(), state, mean_, deviation_).back();
  return {last[0], last[1], last[2]};
}

double QNetwork::train(std::span<const Episode> replay, size_t steps, uint64_t seed) {
  constexpr size_t kBatch = 32;
  constexpr float kRate = 1e-3F;
  Random random(seed);
  Eigen::Map<Eigen::ArrayXf> weights(weights_.data(), std::ssize(weights_));
  Eigen::ArrayXf first_moments = Eigen::ArrayXf::Zero(weights.size());
  Eigen::ArrayXf second_moments = first_moments;
  double loss = 0;
  for (size_t step = 1; step <= steps; ++step) {
    Eigen::ArrayXf gradient = Eigen::ArrayXf::Zero(weights.size());
    loss = 0;
    for (size_t i = 0; i < kBatch; ++i) {
      const Episode& episode = replay[random.below(replay.size())];
      const auto tier = static_cast<Eigen::Index>(episode.tier);
      const auto units = forward(weights_.data(), episode.state, mean_, deviation_);
      const float error = units.back()[tier] - static_cast<float>(episode.reward);
      const float slope = std::clamp(error, -1.0F, 1.0F);
      loss += slope * (error - slope / 2) / kBatch;
      VectorXf slopes = slope / kBatch * VectorXf::Unit(kWidths.back(), tier);
      for (size_t layer = kLayers; layer-- > 0;) {
        layer_in(gradient.data(), layer).noalias() += slopes * units.at(layer).transpose();
        const VectorXf passed = layer_in(weights_.data(), layer).transpose() * slopes;
        slopes = (units.at(layer).array() > 0).select(passed, 0).head(kWidths.at(layer));
      }
    }
    first_moments += 0.1F * (gradient - first_moments);
    second_moments += 0.001F * (gradient.square() - second_moments);
    const auto unbias = [&](float decay) { return 1 - std::pow(decay, static_cast<float>(step)); };
    weights -=
        kRate / unbias(0.9F) * first_moments / ((second_moments / unbias(0.999F)).sqrt() + 1e-8F);
  }
  return loss;
}

std::vector<Expert> parse_experts(std::string_view text, const std::string& source) {
  constexpr int kFormat = 1;
  std::vector<Expert> experts;
  try {
    const Json file = Json::parse(text);
    if (file.at("format") > kFormat) reject("it was written by a newer priorfit");
    for (const Json& stored : file.at("experts")) {
      Expert& expert = experts.emplace_back(stored.at("name"), QNetwork(stored.at("network")));
      for (size_t tier = 0; tier < kTiers.size(); ++tier) {
        expert.best_configs.at(tier) =
            find_family(kTiers.at(tier))
                .space()
                .check(read_params(stored.at("configs").at(kTiers.at(tier))));
      }
    }
  } catch (const Json::exception& error) {
    reject("{} is not a file of experts: {}", source, error.what());
  } catch (const InputError& error) {
    reject("{}: {}", source, error.what());
  }
  if (experts.empty()) reject("{} has no experts", source);
  return experts;
}

const std::vector<Expert>& shipped_experts() {
  static const std::vector<Expert> experts =
      parse_experts(shipped_file("experts.json"), "the shipped experts");
  return experts;
}

}  // namespace priorfit
