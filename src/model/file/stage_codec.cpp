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
  enum class Kind : uint8_t { kNumbers, kBins, kTerms, kSparse };

  Kind kind = Kind::kNumbers;
  size_t columns = 0;

  bool operator==(const Shape&) const = default;
};

struct Read {
  decltype(Stage::operation) operation;
  Shape shape;
};

template <typename Operation>
Read giving_columns(Operation operation) {
  const Shape shape{
      .kind = std::is_same_v<Operation, Binning> ? Shape::Kind::kBins : Shape::Kind::kNumbers,
      .columns = operation.columns.size()};
  return {.operation = std::move(operation), .shape = shape};
}

template <typename Operation>
Read giving_predictions(Operation operation) {
  const Shape shape{.columns = operation.outputs()};
  return {.operation = std::move(operation), .shape = shape};
}

/// What a graph reads and gives.
struct Ends {
  size_t features = 0;
  size_t texts = 0;
  size_t outputs = 0;
};

Read read_text_operation(const fb::Stage& stored, std::span<const Shape> inputs, size_t texts,
                         const ContainerReader& file) {
  using enum Shape::Kind;
  if (const auto* analyzer = stored.operation_as_Analyzer()) {
    return {.operation = read_analyzer(*analyzer, texts), .shape = {.kind = kTerms}};
  }
  const auto* terms = stored.operation_as_Vocabulary();
  require_intact(std::ranges::count(inputs, terms != nullptr ? kTerms : kSparse, &Shape::kind) ==
                     std::ssize(inputs),
                 "a stage reads the wrong kind of input");
  if (terms != nullptr) {
    Vocabulary vocabulary = read_vocabulary(*terms, file);
    const Shape shape{.kind = kSparse, .columns = vocabulary.idf.size()};
    return {.operation = std::move(vocabulary), .shape = shape};
  }
  size_t columns = 0;
  for (const Shape& input : inputs) columns += input.columns;
  return giving_predictions(read_projection(*stored.operation_as_Projection(), file, columns));
}

Read read_operation(const fb::Stage& stored, std::span<const Shape> inputs, const Ends& ends,
                    const ContainerReader& file) {
  using enum Shape::Kind;
  if (stored.operation_type() >= fb::Operation::Analyzer &&
      stored.operation_type() <= fb::Operation::Projection) {
    return read_text_operation(stored, inputs, ends.texts, file);
  }
  if (const auto* blend = stored.operation_as_Blend()) {
    require_intact(stored.inputs()->size() == inputs.size() &&
                       blend->weights()->size() == inputs.size() && inputs[0].kind == kNumbers &&
                       std::ranges::count(inputs, inputs[0]) == std::ssize(inputs),
                   "a blend's members do not match");
    return {.operation = Blend{.weights = read_vector(blend->weights())}, .shape = inputs[0]};
  }
  require_intact(inputs.size() == 1 &&
                     inputs[0].kind == (stored.operation_as_Forest() != nullptr ? kBins : kNumbers),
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
          read_forest(*stored.operation_as_Forest(), file, columns, ends.features));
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

StagePtr read_graph(const List<fb::Stage>& list, const Ends& ends, const ContainerReader& file) {
  constexpr size_t kMaxDepth = 1000;  // Bounds recursion over the graph.
  const Shape features{.columns = ends.features};
  std::vector<StagePtr> stages;
  std::vector<Shape> shapes;
  std::vector<size_t> depths;
  for (const fb::Stage* stored : list) {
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
    auto [operation, shape] = read_operation(*stored, input_shapes, ends, file);
    stages.push_back(make_stage(std::move(operation), std::move(inputs)));
    shapes.push_back(shape);
    depths.push_back(depth);
    require_intact(depth <= kMaxDepth, "its stages are nested too deeply");
  }
  require_intact(!shapes.empty() && shapes.back() == Shape{.columns = ends.outputs},
                 "the last stage does not give what it should");
  return stages.back();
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
  return read_graph(*file.manifest().stages(),
                    {.features = schema.features().size(),
                     .texts = schema.text_columns(),
                     .outputs = schema.target.outputs()},
                    file);
}

std::vector<StagePtr> read_summaries(const ContainerReader& file, const Schema& schema) {
  const List<fb::Summary>* stored = file.manifest().summaries();
  std::vector<StagePtr> summaries;
  for (const ColumnSchema& column : schema.columns) {
    if (column.summaries == 0) continue;
    require_intact(stored != nullptr && summaries.size() < stored->size(),
                   "a text lacks its summaries");
    summaries.push_back(read_graph(*stored->Get(summaries.size())->stages(),
                                   {.texts = schema.text_columns(), .outputs = column.summaries},
                                   file));
  }
  return summaries;
}

std::optional<Spread> read_spread(const ContainerReader& file, const Schema& schema) {
  const fb::Spread* stored = file.manifest().spread();
  if (stored == nullptr) return std::nullopt;
  const Ends ends{.features = schema.features().size() + 1, .outputs = 1};
  return Spread{.graph = Graph(read_graph(*stored->stages(), ends, file)),
                .least_root = stored->least_root(),
                .errors = read_vector(stored->errors())};
}

}  // namespace priorfit
