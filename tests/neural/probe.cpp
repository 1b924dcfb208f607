// Shows test_pytorch.py a network's weights and scores before and after some steps on a whole
// table. It takes {"task", "steps", "params"} on standard input.

#include <iostream>
#include <nlohmann/json.hpp>

#include "learners/neural/spaces.h"
#include "support/single_network.h"
#include "support/support.h"
#include "table/choices.h"

namespace priorfit::nn {
namespace {

using Json = nlohmann::json;

/// The weights, and what the prediction library makes of them.
Json describe(const Weights& weights, const TrainingData& data, const Matrix& features) {
  Matrix inputs;
  std::get<Scaling>(data.scaling->operation).apply(features.view(), inputs);
  Json scores;
  Network::Scratch scratch;
  Network(weights, {})
      .predict_members(inputs.view(), scratch, [&](size_t member, size_t, const Matrix& part) {
        scores[member] = part.values();
      });
  return {{"weights", weights.compact()}, {"scores", scores}};
}

Json probe(const Json& request) {
  const Task task = parse_choice<Task>("task", request.at("task").get<std::string>());
  const Dataset table = test::dataset_of(test::random_table({.task = task, .rows = 100}));
  const auto texts = request.at("params").get<std::map<std::string, std::string>>();
  test::SingleNetwork network(table, read_tabm(tabm_space().check({texts.begin(), texts.end()})));
  Trainer trainer = network.trainer();
  trainer.train_until(request.at("steps"), {});
  const Plan& plan = network.weights.plan();
  Json slots;
  for (const Slot& slot : plan.slots) {
    slots.push_back({{"role", slot.role},
                     {"layer", slot.layer ? Json(*slot.layer) : Json()},
                     {"shape", {slot.copies, slot.rows, slot.columns}}});
  }
  const TrainingData& data = network.data;
  return {{"layers", to_text(plan.architecture.layers)},
          {"slots", slots},
          {"numbers", data.inputs.numbers},
          {"flags", data.inputs.flags},
          {"levels", data.inputs.levels},
          {"inputs", data.values},
          {"targets", data.folds.front().targets},
          {"before", describe(network.weights, data, table.features)},
          {"after", describe(trainer.weights(), data, table.features)}};
}

}  // namespace
}  // namespace priorfit::nn

int main() {
  try {
    std::cout << priorfit::nn::probe(nlohmann::json::parse(std::cin));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
