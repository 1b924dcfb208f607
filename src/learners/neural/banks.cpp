#include "learners/neural/banks.h"

#include <algorithm>

#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "base/random.h"
#include "learners/neural/work.h"

namespace priorfit::nn {
namespace {

constexpr double kEpochs = 48;
constexpr double kPatience = 10;

/// A run of few steps gains from a smooth activation and averaged weights, and needs little else to
/// hold it back.
Params short_run() {
  return {
      {"activation", "silu"}, {"averaging", 0.25}, {"epochs", kEpochs}, {"patience", kPatience}};
}

}  // namespace

Params draw_tabm(size_t id) {
  Random random(derive_seed(0, id));
  const bool muon = random.below(2) == 0;
  const std::string embedding =
      random.pick({"piecewise", "piecewise", "piecewise", "none", "cosine", "linear"});
  Params params = short_run();
  params.insert(
      {{"variant", random.pick({"tabm", "tabm", "tabm-mini", muon ? "tabm" : "tabm-packed"})},
       {"members", random.pick({2.0, 4.0, 4.0, 8.0})},
       {"width", random.pick({48.0, 64.0, 96.0, 128.0})},
       {"blocks", random.pick({1.0, 2.0, 2.0, 3.0, 3.0})},
       {"embedding", embedding},
       {"scaling", random.pick({"quantile", "quantile", "robust"})},
       {"learning_rate", random.pick({0.01, 0.02, 0.035})},
       {"schedule", random.pick({"constant", "linear"})},
       {"batch_size", muon ? 128 : random.pick({64.0, 128.0})},
       {"dropout", random.pick({0.0, 0.0, 0.0, 0.1})},
       {"first_scale", "random-signs"},
       {"weight_decay", 0.003}});
  if (embedding != "none") params["embedding_size"] = 4.0;
  if (embedding == "piecewise") params["bins"] = random.pick({6.0, 16.0, 48.0, 96.0});
  if (embedding == "cosine") params["frequency_scale"] = 0.1;
  if (muon) {
    params.insert(
        {{"optimizer", "muon"}, {"muon_learning_rate", random.pick({0.008, 0.016, 0.032})}});
  }
  return params;
}

Params draw_mlp(size_t id) {
  Random random(derive_seed(1, id));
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

Params draw_tabpack(size_t id) {
  // Each trial has its own seed, so packs of one size still differ.
  constexpr std::array kMembers{8.0, 16.0, 25.0, 64.0};
  return {{"members", kMembers.at(std::min(id, kMembers.size() - 1))},
          {"selected", true},
          {"epochs", kEpochs},
          {"ensemble_patience", kPatience}};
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
