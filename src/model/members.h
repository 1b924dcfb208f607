#pragma once

#include <cstddef>
#include <vector>

#include "base/matrix.h"
#include "model/graph.h"

// A model as the flat weighted average that its nested blends amount to.
namespace priorfit {

struct WeightedStep {
  size_t step = 0;
  double weight = 0;
};

/// The forests and networks, in the graph's order.
std::vector<WeightedStep> blended_steps(const Graph& graph);

/// A forest is one member, and a network has its own.
std::vector<double> member_weights(const Graph& graph);
void run_each_member(const Graph& graph, MatrixView features, const nn::MemberSink& sink);

}  // namespace priorfit
