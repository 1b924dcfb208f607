#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <variant>

#include "model/file/codecs.h"

namespace priorfit {
namespace {

struct TreeSize {
  uint32_t leaves = 0;
  uint32_t sets = 0;
};

static_assert(sizeof(TreeSplit) == 8 && sizeof(BinSet) == 32, "Files hold these as they are.");

struct StageWriter {
  using Written = std::pair<fb::Operation, Offset<void>>;
  Builder* builder;
  ContainerWriter* file;

  Written operator()(const Binning& binning) const {
    const auto columns = write_list(*builder, binning.columns, [&](const ColumnBins& column) {
      return fb::CreateColumnBinsDirect(*builder, column.feature, &column.edges,
                                        &column.level_bins);
    });
    return {fb::Operation::Binning, fb::CreateBinning(*builder, columns).Union()};
  }

  Written operator()(const Forest& forest) const {
    const Trees& trees = forest.trees();
    std::vector<TreeSize> sizes(trees.size());
    for (size_t t = 0; t < trees.size(); ++t) {
      sizes[t] = {.leaves = static_cast<uint32_t>(trees[t].values.size()),
                  .sets = static_cast<uint32_t>(trees[t].sets.size())};
    }
    const fb::Blob tree_sizes = file->add(std::span<const TreeSize>(sizes));
    const fb::Blob splits = file->add(trees.splits());
    const fb::Blob values = file->add(trees.values());
    const fb::Blob sets = file->add(trees.sets());
    const Readout& readout = forest.readout();
    return {fb::Operation::Forest, fb::CreateForestDirect(*builder, &readout.base, readout.scale,
                                                          static_cast<uint8_t>(readout.link),
                                                          &tree_sizes, &splits, &values, &sets)
                                       .Union()};
  }

  Written operator()(const Scaling& scaling) const {
    const auto columns = write_list(*builder, scaling.columns, [&](const ColumnScale& column) {
      return fb::CreateColumnScaleDirect(*builder, column.feature, &column.knots, &column.values,
                                         column.missing);
    });
    return {fb::Operation::Scaling, fb::CreateScaling(*builder, columns).Union()};
  }

  Written operator()(const nn::Network& network) const {
    return {fb::Operation::Network, write_network(*builder, *file, network).Union()};
  }

  Written operator()(const Blend& blend) const {
    return {fb::Operation::Blend, fb::CreateBlendDirect(*builder, &blend.weights).Union()};
  }
};

/// What a stage gives.
struct Shape {
  bool bins = false;
  size_t columns = 0;

  bool operator==(const Shape&) const = default;
};

using Operation = decltype(Stage::operation);

std::pair<Operation, Shape> read_binning(const fb::Binning& stored, std::span<const Shape> inputs) {
  require_intact(inputs.size() == 1 && !inputs[0].bins,
                 "bins are made of something else than numbers");
  Binning binning;
  for (const fb::ColumnBins* column : *stored.columns()) {
    require_intact(column->feature() < inputs[0].columns && column->edges()->size() + 2 <= kMaxBins,
                   "a column's bins are out of range");
    binning.columns.push_back({.feature = column->feature(),
                               .edges = read_vector(column->edges()),
                               .level_bins = read_vector(column->level_bins())});
  }
  const Shape shape{.bins = true, .columns = binning.columns.size()};
  return {std::move(binning), shape};
}

std::pair<Operation, Shape> read_scaling(const fb::Scaling& stored, std::span<const Shape> inputs) {
  require_intact(inputs.size() == 1 && !inputs[0].bins, "a scaling has no numbers to read");
  Scaling scaling;
  for (const fb::ColumnScale* column : *stored.columns()) {
    const size_t knots = column->knots()->size();
    require_intact(column->feature() < inputs[0].columns &&
                       (knots == 0 || knots == column->values()->size()) &&
                       (knots != 1 || !std::isnan(column->knots()->Get(0))),
                   "a column's scale is out of range");
    scaling.columns.push_back({.feature = column->feature(),
                               .knots = read_vector(column->knots()),
                               .values = read_vector(column->values()),
                               .missing = column->missing()});
  }
  const Shape shape{.columns = scaling.columns.size()};
  return {std::move(scaling), shape};
}

/// Removes and returns the first `count` items.
template <typename T>
std::span<const T> take(std::span<const T>& items, size_t count) {
  require_intact(count <= items.size(), "a tree lies outside its arrays");
  return std::exchange(items, items.subspan(count)).first(count);
}

Trees read_trees(const fb::Forest& stored, const ContainerReader& file, size_t columns) {
  const auto all_splits = file.read<TreeSplit>(*stored.splits());
  const auto all_values = file.read<float>(*stored.values());
  const auto all_sets = file.read<BinSet>(*stored.sets());
  std::span splits(all_splits);
  std::span values(all_values);
  std::span sets(all_sets);
  Trees trees;
  trees.reserve(values.size());
  for (const TreeSize size : file.read<TreeSize>(*stored.tree_sizes())) {
    require_intact(size.leaves > 0 && size.leaves <= kMaxLeaves, "a tree has an impossible size");
    const TreeView tree{.splits = take(splits, size.leaves - 1),
                        .values = take(values, size.leaves),
                        .sets = take(sets, size.sets)};
    for (size_t i = 0; i < tree.splits.size(); ++i) {
      const TreeSplit& split = tree.splits[i];
      require_intact(split.leaf <= i && split.column < columns && split.set <= size.sets,
                     "a split is out of range");
    }
    trees.push_back(tree);
  }
  return trees;
}

std::pair<Operation, Shape> read_forest(const fb::Forest& stored, std::span<const Shape> inputs,
                                        const ContainerReader& file) {
  require_intact(inputs.size() == 1 && inputs[0].bins, "a forest has no bins to read");
  Readout readout{.base = read_vector(stored.base()),
                  .scale = stored.scale(),
                  .link = read_enum(stored.link(), Link::kSoftmax)};
  require_intact(suits(readout.link, readout.scores()), "a forest's scores do not suit its link");
  const Shape shape{.columns = readout.outputs()};
  return {Forest(read_trees(stored, file, inputs[0].columns), std::move(readout)), shape};
}

std::pair<Operation, Shape> read_blend(const fb::Blend& stored, std::span<const Shape> inputs,
                                       size_t members) {
  require_intact(members > 0 && stored.weights()->size() == members && !inputs[0].bins &&
                     std::ranges::count(inputs, inputs[0]) == std::ssize(inputs),
                 "a blend's members do not match");
  return {Blend{.weights = read_vector(stored.weights())}, inputs[0]};
}

std::pair<Operation, Shape> read_operation(const fb::Stage& stored, std::span<const Shape> inputs,
                                           const ContainerReader& file) {
  if (const auto* binning = stored.operation_as_Binning()) return read_binning(*binning, inputs);
  if (const auto* forest = stored.operation_as_Forest()) return read_forest(*forest, inputs, file);
  if (const auto* scaling = stored.operation_as_Scaling()) return read_scaling(*scaling, inputs);
  if (const auto* described = stored.operation_as_Network()) {
    require_intact(stored.inputs()->size() == 1 && !inputs[0].bins,
                   "a network has no numbers to read");
    nn::Network network = read_network(*described, file, inputs[0].columns);
    const Shape shape{.columns = network.outputs()};
    return {std::move(network), shape};
  }
  const auto* blend = stored.operation_as_Blend();
  require_intact(blend != nullptr, "it has a stage of an unknown kind");
  return read_blend(*blend, inputs, stored.inputs()->size());
}

}  // namespace

Offset<List<fb::Stage>> write_stages(Builder& builder, ContainerWriter& file, const Graph& graph) {
  return write_list(builder, graph.steps(), [&](const Graph::Step& step) {
    const auto [kind, operation] =
        std::visit(StageWriter{.builder = &builder, .file = &file}, step.stage->operation);
    const std::vector<uint32_t> inputs(step.inputs.begin(), step.inputs.end());
    return fb::CreateStageDirect(builder, kind, operation, &inputs);
  });
}

StagePtr read_stages(const ContainerReader& file, const Schema& schema) {
  constexpr size_t kMaxStages = 10'000;  // Bounds the depth of recursion over the graph.
  require_intact(file.manifest().stages()->size() <= kMaxStages, "it has too many stages");
  const Shape features{.columns = schema.features().size()};
  std::vector<StagePtr> stages;
  std::vector<Shape> shapes;
  for (const fb::Stage* stored : *file.manifest().stages()) {
    std::vector<StagePtr> inputs;
    std::vector<Shape> input_shapes;
    for (const uint32_t input : *stored->inputs()) {
      require_intact(input < stages.size(), "a stage reads a later one");
      inputs.push_back(stages[input]);
      input_shapes.push_back(shapes[input]);
    }
    if (inputs.empty()) input_shapes.push_back(features);
    auto [operation, shape] = read_operation(*stored, input_shapes, file);
    stages.push_back(make_stage(std::move(operation), std::move(inputs)));
    shapes.push_back(shape);
  }
  require_intact(!shapes.empty() && shapes.back() == Shape{.columns = schema.target.outputs()},
                 "the last stage does not predict the target");
  return stages.back();
}

}  // namespace priorfit
