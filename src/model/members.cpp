#include "model/members.h"

#include <algorithm>

namespace priorfit {

std::vector<WeightedStep> blended_steps(const Graph& graph) {
  const std::span<const Graph::Step> steps = graph.steps();
  std::vector<double> weights(steps.size());
  weights.back() = 1;
  std::vector<WeightedStep> found;
  for (size_t i = steps.size(); i-- > 0;) {
    if (const auto* blend = std::get_if<Blend>(&steps[i].stage->operation)) {
      for (size_t j = 0; j < blend->weights.size(); ++j) {
        weights[steps[i].inputs[j]] += weights[i] * blend->weights[j];
      }
    } else if (std::holds_alternative<Calibration>(steps[i].stage->operation)) {
      for (const size_t input : steps[i].inputs) weights[input] += weights[i];
    } else if (weights[i] > 0) {
      found.push_back({.step = i, .weight = weights[i]});
    }
  }
  std::ranges::reverse(found);
  return found;
}

std::vector<double> member_weights(const Graph& graph) {
  std::vector<double> weights;
  for (const auto [step, weight] : blended_steps(graph)) {
    const auto* network = std::get_if<nn::Network>(&graph.steps()[step].stage->operation);
    const size_t members = network != nullptr ? network->members() : 1;
    weights.resize(weights.size() + members, weight / static_cast<double>(members));
  }
  return weights;
}

void run_each_member(const Graph& graph, MatrixView features, TextView texts,
                     const nn::MemberSink& sink) {
  Graph::Scratch scratch;
  graph.run(features, scratch, texts);
  size_t first = 0;
  for (const WeightedStep& blended : blended_steps(graph)) {
    const Graph::Step& step = graph.steps()[blended.step];
    if (const auto* network = std::get_if<nn::Network>(&step.stage->operation)) {
      network->predict_members(scratch.outputs[step.inputs.front()].numbers.view(), scratch.network,
                               [&](size_t member, size_t first_row, const Matrix& predictions) {
                                 sink(first + member, first_row, predictions);
                               });
      first += network->members();
    } else {
      sink(first++, 0, scratch.outputs[blended.step].numbers);
    }
  }
}

}  // namespace priorfit
