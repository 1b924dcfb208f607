// TabICLv2 (Qu et al. 2026): columns are read off the nodes of a random graph of random functions.

#include <algorithm>
#include <bitset>
#include <cmath>
#include <utility>

#include "meta/priors/draft.h"
#include "meta/priors/functions.h"
#include "meta/priors/matrices.h"

namespace priorfit::meta {
namespace {

constexpr Index kMostNodes = 32;
using Nodes = std::bitset<kMostNodes>;

/// Reads one column off some of a node's units, and may then overwrite them.
struct Converter {
  enum class Method : uint8_t { kNumber, kNearest, kSoftmax };
  enum class Leaves : uint8_t { kUnits, kLevel, kPoint, kFunction };

  Method method = Method::kNumber;
  Leaves leaves = Leaves::kUnits;
  Index levels = 0;
  Index width = 1;
  Index node = 0;
};

Converter draw_converter(Draws& draws, Index levels) {
  if (levels == 0) return {};
  const Index mode = draws.below(7);
  const bool nearest = mode < 4;
  return {.method = nearest ? Converter::Method::kNearest : Converter::Method::kSoftmax,
          .leaves = static_cast<Converter::Leaves>(mode % 4),
          .levels = levels,
          .width = nearest && draws.coin() ? draws.plain().log_integer(1, levels) : levels};
}

/// One for each feature, then the target's.
std::vector<Converter> draw_converters(Draws& draws, Shape shape) {
  const float share = std::clamp(draws.plain().uniform(-0.5, 1.2), 0.0F, 1.0F);
  const Index categories = std::lround(share * static_cast<float>(shape.features));
  const Index most_levels = draws.setting("most levels").log_integer(2, 10);
  const Index independent = draws.plain().edged().integer(0, categories + 1);
  std::vector<Converter> converters(shape.features);
  for (Index j = 0; j < categories; ++j) {
    const Share size = j < independent ? draws.plain() : draws.setting("levels");
    converters[j] = draw_converter(draws, size.log_integer(2, most_levels + 1));
  }
  converters.push_back(draw_converter(draws, shape.classes));
  return converters;
}

struct Graph {
  std::vector<Nodes> parents;
  std::vector<Nodes> ancestors;  ///< A node is one of its own.

  Nodes ancestors_of(std::span<const Converter> converters) const {
    Nodes all;
    for (const Converter& converter : converters) all |= ancestors[converter.node];
    return all;
  }
};

Graph draw_graph(Draws& draws) {
  const Index nodes = draws.setting("nodes").log_integer(2, kMostNodes + 1);
  Graph graph{.parents = std::vector<Nodes>(nodes), .ancestors = std::vector<Nodes>(nodes)};
  const float density = draws.cauchy();
  Vector giving(nodes);
  for (Index j = 0; j < nodes; ++j) {
    giving[j] = draws.cauchy();
    const float taking = draws.cauchy();
    graph.ancestors[j].set(j);
    for (Index i = 0; i < j; ++i) {
      if (!draws.coin(1 / (1 + std::exp(-density - giving[i] - taking)))) continue;
      graph.parents[j].set(i);
      graph.ancestors[j] |= graph.ancestors[i];
    }
  }
  return graph;
}

void place(Draws& draws, std::span<Converter> converters, Index nodes) {
  const std::vector<Index> hosts =
      draws.distinct(draws.setting("hosts").integer(1, nodes + 1), nodes);
  for (Converter& converter : converters) converter.node = draws.one_of(std::span(hosts));
}

Values combine(Draws& draws, std::span<const Values> parents, Index width) {
  if (draws.coin()) return random_function(draws, side_by_side(parents), width);
  const Index operation = draws.below(4);
  Values total = random_function(draws, parents.front(), width);
  for (const Values& parent : parents.subspan(1)) {
    const Values term = random_function(draws, parent, width);
    if (operation == 0) total += term;
    if (operation == 1) total *= term;
    if (operation == 2) total = total.max(term);
    if (operation == 3) total = total.max(term) + (-(total - term).abs()).exp().log1p();
  }
  return total;
}

/// Warps half of the time, by Kumaraswamy's distribution function.
Vector convert_number(Draws& draws, Values& units) {
  if (draws.coin()) {
    const float a = draws.setting("warp a").log_uniform(0.2, 5);
    const float b = draws.setting("warp b").log_uniform(0.2, 5);
    units = (units - units.minCoeff()) / (units.maxCoeff() - units.minCoeff() + 1e-30F);
    units = 1 - magnitude_to(1 - magnitude_to(units, a), b);
  }
  return units;
}

Clusters sample_levels(Draws& draws, const Values& units) {
  const Index levels = units.cols();
  const float sharpness = draws.setting("sharpness").log_uniform(0.1, 10);
  const Vector bias = (random_weights(draws, levels) + 1e-4F).log();
  const Values chances = softmax((sharpness * standardized(units)).rowwise() + bias.transpose());
  Clusters clusters{.centres = random_points(draws, levels, levels)};
  for (Index row = 0; row < units.rows(); ++row) {
    clusters.nearest.push_back(draws.weighted(chances.row(row)));
  }
  return clusters;
}

Vector convert(Draws& draws, const Converter& converter, Values& units) {
  using enum Converter::Leaves;
  if (converter.method == Converter::Method::kNumber) return convert_number(draws, units);
  const Clusters clusters = converter.method == Converter::Method::kNearest
                                ? random_clusters(draws, units, converter.levels)
                                : sample_levels(draws, units);
  Vector codes(units.rows());
  std::ranges::transform(clusters.nearest, codes.begin(),
                         [](Index level) { return static_cast<float>(level); });
  if (converter.leaves == kLevel) units.colwise() = codes;
  if (converter.leaves >= kPoint) units = pick_rows(clusters.centres, clusters.nearest);
  if (converter.leaves == kFunction) units = cheap_function(draws, units, units.cols());
  return codes;
}

/// Computes a node from its parents, and fills in the columns that lie on it.
Values run_node(Draws& draws, Index node, std::span<const Values> parents, Index rows,
                std::span<const Converter> converters, std::span<DraftColumn> columns) {
  Index width = draws.setting("hidden units").log_integer(1, 32);
  for (const Converter& converter : converters) {
    width += converter.node == node ? converter.width : 0;
  }
  Values x = standardized(parents.empty() ? random_points(draws, rows, width)
                                          : combine(draws, parents, width));
  x.rowwise() *= random_weights(draws, width).transpose();
  x /= std::sqrt(x.square().sum() / static_cast<float>(rows)) + 1e-8F;
  Index first = 0;
  for (size_t j = 0; j < converters.size(); ++j) {
    if (converters[j].node != node) continue;
    Values units = x.middleCols(first, converters[j].width);
    columns[j] = {.values = convert(draws, converters[j], units),
                  .categorical = converters[j].levels > 0};
    x.middleCols(std::exchange(first, first + units.cols()), units.cols()) = units;
  }
  return x * draws.setting("node scale").log_uniform(0.1, 10);
}

}  // namespace

std::optional<Draft> draw_tabicl_v2(Draws& draws, Shape shape) {
  std::vector<Converter> converters = draw_converters(draws, shape);
  const auto features = std::span(converters).first(shape.features);
  const auto target = std::span(converters).last(1);
  Graph graph;
  do {
    graph = draw_graph(draws);
    place(draws, features, std::ssize(graph.parents));
    place(draws, target, std::ssize(graph.parents));
  } while ((graph.ancestors_of(features) & graph.ancestors_of(target)).none());

  Draft draft{.columns = std::vector<DraftColumn>(converters.size())};
  const Nodes needed = graph.ancestors_of(converters);
  std::vector<Values> nodes(graph.parents.size());
  for (Index node = 0; node < std::ssize(nodes); ++node) {
    if (!needed[node]) continue;
    std::vector<Values> parents;
    for (Index i = 0; i < node; ++i) {
      if (graph.parents[node][i]) parents.push_back(nodes[i]);
    }
    nodes[node] = run_node(draws, node, parents, shape.rows, converters, draft.columns);
    if (!nodes[node].allFinite()) return std::nullopt;
  }

  const Vector y = std::move(draft.columns.back().values);
  draft.columns.pop_back();
  draft.target = shape.classes > 0 ? shuffled_codes(draws, y, shape.classes) : cleaned(y);
  for (DraftColumn& column : draft.columns) column.values = cleaned(column.values);
  std::erase_if(draft.columns,
                [](const DraftColumn& column) { return is_constant(column.values); });
  draws.random().choose(std::span(draft.columns), draft.columns.size());
  return draft;
}

}  // namespace priorfit::meta
