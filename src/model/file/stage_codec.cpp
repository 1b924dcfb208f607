#include <algorithm>
#include <span>
#include <type_traits>
#include <utility>
#include <variant>

#include "model/file/operation_codecs.h"

namespace priorfit {
namespace {

/// What a stage gives.
struct Shape {
  bool bins = false;
  size_t columns = 0;

  bool operator==(const Shape&) const = default;
};

struct Read {
  decltype(Stage::operation) operation;
  Shape shape;
};

template <typename Operation>
Read giving_columns(Operation operation) {
  const Shape shape{.bins = std::is_same_v<Operation, Binning>,
                    .columns = operation.columns.size()};
  return {.operation = std::move(operation), .shape = shape};
}

template <typename Operation>
Read giving_predictions(Operation operation) {
  const Shape shape{.columns = operation.outputs()};
  return {.operation = std::move(operation), .shape = shape};
}

Read read_operation(const fb::Stage& stored, std::span<const Shape> inputs, size_t features,
                    const ContainerReader& file) {
  if (const auto* blend = stored.operation_as_Blend()) {
    require_intact(stored.inputs()->size() == inputs.size() &&
                       blend->weights()->size() == inputs.size() && !inputs[0].bins &&
                       std::ranges::count(inputs, inputs[0]) == std::ssize(inputs),
                   "a blend's members do not match");
    return {.operation = Blend{.weights = read_vector(blend->weights())}, .shape = inputs[0]};
  }
  require_intact(inputs.size() == 1 && inputs[0].bins == (stored.operation_as_Forest() != nullptr),
                 "a stage reads the wrong kind of input");
  const size_t columns = inputs[0].columns;
  switch (stored.operation_type()) {
    case fb::Operation::Generation:
      return giving_columns(read_generation(*stored.operation_as_Generation(), file, columns));
    case fb::Operation::Binning:
      return giving_columns(read_binning(*stored.operation_as_Binning(), columns));
    case fb::Operation::Scaling:
      return giving_columns(read_scaling(*stored.operation_as_Scaling(), columns));
    case fb::Operation::Forest:
      return giving_predictions(
          read_forest(*stored.operation_as_Forest(), file, columns, features));
    case fb::Operation::Network:
      require_intact(!stored.inputs()->empty(), "a network reads unscaled features");
      return giving_predictions(read_network(*stored.operation_as_Network(), file, columns));
    case fb::Operation::Linear:
      return giving_predictions(read_linear(*stored.operation_as_Linear(), file, columns));
    case fb::Operation::KernelMachine:
      return giving_predictions(
          read_kernel_machine(*stored.operation_as_KernelMachine(), file, columns));
    default:
      require_intact(stored.operation_as_Calibration() != nullptr,
                     "it has a stage of an unknown kind");
      return {.operation = read_calibration(*stored.operation_as_Calibration(), columns),
              .shape = inputs[0]};
  }
}

template <typename Stored>
Offset<fb::Stage> write_stage(Builder& builder, Offset<Stored> operation, const Graph::Step& step) {
  const std::vector<uint32_t> inputs(step.inputs.begin(), step.inputs.end());
  return fb::CreateStageDirect(builder, fb::OperationTraits<Stored>::enum_value, operation.Union(),
                               &inputs);
}

}  // namespace

Offset<List<fb::Stage>> write_stages(Builder& builder, ContainerWriter& file, const Graph& graph) {
  return write_list(builder, graph.steps(), [&](const Graph::Step& step) {
    return std::visit(
        [&](const auto& operation) {
          return write_stage(
              builder, write_operation({.builder = &builder, .file = &file}, operation), step);
        },
        step.stage->operation);
  });
}

StagePtr read_stages(const ContainerReader& file, const Schema& schema) {
  constexpr size_t kMaxDepth = 1000;  // Bounds recursion over the graph.
  const Shape features{.columns = schema.features().size()};
  std::vector<StagePtr> stages;
  std::vector<Shape> shapes;
  std::vector<size_t> depths;
  for (const fb::Stage* stored : *file.manifest().stages()) {
    std::vector<StagePtr> inputs;
    std::vector<Shape> input_shapes;
    size_t depth = 1;
    for (const uint32_t input : *stored->inputs()) {
      require_intact(input < stages.size(), "a stage reads a later one");
      inputs.push_back(stages[input]);
      input_shapes.push_back(shapes[input]);
      depth = std::max(depth, depths[input] + 1);
    }
    if (inputs.empty()) input_shapes.push_back(features);
    auto [operation, shape] = read_operation(*stored, input_shapes, features.columns, file);
    stages.push_back(make_stage(std::move(operation), std::move(inputs)));
    shapes.push_back(shape);
    depths.push_back(depth);
    require_intact(depth <= kMaxDepth, "its stages are nested too deeply");
  }
  require_intact(!shapes.empty() && shapes.back() == Shape{.columns = schema.target.outputs()},
                 "the last stage does not predict the target");
  return stages.back();
}

}  // namespace priorfit
