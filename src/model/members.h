#pragma once

#include <cstddef>
#include <vector>

#include "base/matrix.h"
#include "model/graph.h"

// A model as the flat weighted average that its nested blends amount to, before any calibration.
namespace priorfit {

struct WeightedStep {
  size_t step = 0;
  double weight = 0;
};

/// The stages that predict, in the graph's order.
std::vector<WeightedStep> blended_steps(const Graph& graph);

/// A network has its own members, and any other stage is one.
std::vector<double> member_weights(const Graph& graph);
void run_each_member(const Graph& graph, MatrixView features, TextView texts,
                     const nn::MemberSink& sink);

}  // namespace priorfit
