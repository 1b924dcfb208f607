#include "learners/neural/portfolios.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>

#include "base/random.h"
#include "learners/neural/work.h"

namespace priorfit::nn {
namespace {

constexpr double kPatience = 10;

struct SmallTabm {
  const char* variant;
  double members, width, blocks;
  const char* embedding;
  double bins;
  const char* scaling;
  double learning_rate;
  double muon_learning_rate;  ///< Zero for AdamW alone.
  const char* schedule;
  double batch_size;
  double dropout;
};

// Unlike each other on purpose, and the cheapest first.
// NOLINTBEGIN(modernize-use-designated-initializers): a table reads better by position
constexpr auto kDefaults = std::to_array<SmallTabm>({
    {"tabm", 4, 64, 2, "piecewise", 48, "robust", 0.018, 0, "constant", 128, 0},
    {"tabm-packed", 2, 64, 1, "none", 0, "quantile", 0.025, 0, "constant", 256, 0},
    {"tabm-packed", 2, 64, 3, "cosine", 0, "quantile", 0.035, 0, "linear", 64, 0},
    {"tabm", 2, 64, 3, "piecewise", 96, "quantile", 0.02, 0.01, "constant", 128, 0},
    {"tabm", 4, 128, 2, "piecewise", 16, "quantile", 0.025, 0, "linear", 64, 0},
    {"tabm", 8, 48, 2, "none", 0, "quantile", 0.018, 0.035, "constant", 128, 0.1},
    {"tabm-mini", 8, 64, 3, "piecewise", 96, "robust", 0.05, 0.017, "linear", 128, 0},
    {"tabm", 4, 128, 3, "piecewise", 6, "quantile", 0.02, 0.035, "linear", 128, 0},
});
// NOLINTEND(modernize-use-designated-initializers)

SmallTabm draw_tabm(Random& random) {
  const bool muon = random.below(2) == 0;
  return {
      .variant = random.pick({"tabm", "tabm", "tabm-mini", muon ? "tabm" : "tabm-packed"}),
      .members = random.pick({2.0, 4.0, 4.0, 8.0}),
      .width = random.pick({48.0, 64.0, 96.0, 128.0}),
      .blocks = random.pick({1.0, 2.0, 2.0, 3.0, 3.0}),
      .embedding = random.pick({"piecewise", "piecewise", "piecewise", "none", "cosine", "linear"}),
      .bins = random.pick({6.0, 16.0, 48.0, 96.0}),
      .scaling = random.pick({"quantile", "quantile", "robust"}),
      .learning_rate = random.pick({0.01, 0.02, 0.035}),
      .muon_learning_rate = muon ? random.pick({0.008, 0.016, 0.032}) : 0,
      .schedule = random.pick({"constant", "linear"}),
      .batch_size = muon ? 128 : random.pick({64.0, 128.0}),
      .dropout = random.pick({0.0, 0.0, 0.0, 0.1})};
}

/// A run of few steps gains from a smooth activation and averaged weights, and needs little else to
/// hold it back.
Params short_run() {
  return {{"activation", "silu"}, {"averaging", 0.25}, {"epochs", 48.0}, {"patience", kPatience}};
}

}  // namespace

Params tabm_portfolio(size_t position) {
  Random random(derive_seed(0, position));
  const SmallTabm config = position < kDefaults.size() ? kDefaults[position] : draw_tabm(random);
  Params params = short_run();
  params.insert({{"variant", config.variant},
                 {"members", config.members},
                 {"width", config.width},
                 {"blocks", config.blocks},
                 {"embedding", config.embedding},
                 {"scaling", config.scaling},
                 {"learning_rate", config.learning_rate},
                 {"schedule", config.schedule},
                 {"batch_size", config.batch_size},
                 {"dropout", config.dropout},
                 {"first_scale", "random-signs"},
                 {"weight_decay", 0.003}});
  const std::string_view embedding = config.embedding;
  if (embedding != "none") params["embedding_size"] = 4.0;
  if (embedding == "piecewise") params["bins"] = config.bins;
  if (embedding == "cosine") params["frequency_scale"] = 0.1;
  if (config.muon_learning_rate > 0) {
    params.insert({{"optimizer", "muon"}, {"muon_learning_rate", config.muon_learning_rate}});
  }
  return params;
}

Params mlp_portfolio(size_t position) {
  Random random(derive_seed(1, position));
  Params params = short_run();
  params.insert({{"width", random.pick({64.0, 96.0, 128.0})},
                 {"blocks", random.pick({1.0, 2.0, 2.0, 3.0})},
                 {"dropout", random.pick({0.0, 0.0, 0.1, 0.25})},
                 {"embedding_size", random.pick({4.0, 8.0})},
                 {"frequency_scale", random.pick({0.03, 0.1, 0.3, 1.0})},
                 {"learning_rate", random.pick({0.01, 0.02, 0.035})},
                 {"muon_learning_rate", random.pick({0.008, 0.016, 0.032})},
                 {"weight_decay", random.pick({0.003, 0.03})},
                 {"batch_size", 128.0}});
  return params;
}

Params tabpack_portfolio(size_t position) {
  // Each trial has its own seed, so packs of one size still differ.
  const auto growth = static_cast<double>(std::min<size_t>(position, 3));
  Params params = short_run();
  params.insert({{"members", 8 + 4 * growth},
                 {"width", 48 + 16 * growth},
                 {"embedding_size", growth < 2 ? 4.0 : 8.0},
                 {"learning_rate", 0.02},
                 {"batch_size", 128.0},
                 {"ensemble_patience", kPatience}});
  return params;
}

Params shorten_network(Params params, double share) {
  constexpr double kTypicalRun = 81;
  const auto given = params.find("epochs");
  const double epochs =
      given == params.end() ? kTypicalRun : std::min(kTypicalRun, std::get<double>(given->second));
  params["epochs"] = std::ceil(share * epochs);
  return params;
}

Params hasten_network(Params params, double speedup) {
  // Takes as much of the speedup from one hyperparameter as its floor allows.
  const auto shrink = [&](const char* name, double floor, double unit) {
    const auto found = params.find(name);
    if (found == params.end() || speedup <= 1) return;
    auto& value = std::get<double>(found->second);
    const double wanted =
        std::min(value, std::max(floor, unit * std::floor(value / speedup / unit)));
    speedup *= wanted / std::exchange(value, wanted);
  };
  // A run whose length is known should end on a low learning rate.
  if (params["schedule"] != ParamValue("linear")) params["epochs"] = kTypicalBestEpoch + kPatience;
  params["schedule"] = "linear";
  shrink("epochs", 8, 1);
  shrink("members", 2, 1);
  shrink("width", 48, 16);
  shrink("epochs", 1, 1);
  return params;
}

}  // namespace priorfit::nn
