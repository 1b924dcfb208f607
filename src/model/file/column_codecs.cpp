#include <algorithm>
#include <cmath>
#include <span>

#include "model/file/operation_codecs.h"

namespace priorfit {
namespace {

auto write_scales(Builder& builder, const std::vector<ColumnScale>& scales) {
  return write_list(builder, scales, [&](const ColumnScale& column) {
    return fb::CreateColumnScaleDirect(builder, column.feature, &column.knots, &column.values,
                                       column.missing);
  });
}

std::vector<ColumnScale> read_scales(const List<fb::ColumnScale>& stored, size_t columns) {
  std::vector<ColumnScale> scales;
  for (const fb::ColumnScale* column : stored) {
    const ColumnScale& scale =
        scales.emplace_back(ColumnScale{.feature = column->feature(),
                                        .knots = read_vector(column->knots()),
                                        .values = read_vector(column->values()),
                                        .missing = column->missing()});
    require_intact(scale.feature < columns &&
                       (scale.knots.empty() || scale.knots.size() == scale.values.size()) &&
                       std::ranges::none_of(
                           scale.knots, [](double knot) { return std::isnan(knot); }),
                   "a column's scale is out of range");
  }
  return scales;
}

Recipe read_recipe(const fb::Recipe& stored, const ContainerReader& file, size_t columns) {
  Recipe recipe{.kind = read_enum(stored.kind(), Recipe::Kind::kGroupRatio),
                .features = read_vector(stored.features()),
                .values = read_vector(stored.values()),
                .fallback = stored.fallback(),
                .ranks = read_scales(*stored.ranks(), columns)};
  if (stored.keys() != nullptr) recipe.keys = file.read<uint64_t>(*stored.keys());
  for (const uint8_t operation : *stored.operations()) {
    recipe.operations.push_back(read_enum(operation, Recipe::Operation::kAdd));
  }
  const size_t operands =
      recipe.kind == Recipe::Kind::kArithmetic ? recipe.operations.size() + 1 : 2;
  require_intact(
      (recipe.kind == Recipe::Kind::kLookup ? recipe.keys.size() == recipe.values.size()
                                            : recipe.features.size() == operands) &&
          std::ranges::all_of(recipe.features, [&](size_t feature) { return feature < columns; }),
      "a generated column is out of range");
  return recipe;
}

}  // namespace

Offset<fb::Binning> write_operation(const Writer& to, const Binning& binning) {
  Builder& builder = *to.builder;
  return fb::CreateBinning(builder,
                           write_list(builder, binning.columns, [&](const ColumnBins& column) {
                             return fb::CreateColumnBinsDirect(builder, column.feature,
                                                               &column.edges, &column.level_bins);
                           }));
}

Binning read_binning(const fb::Binning& stored, size_t columns) {
  Binning binning;
  for (const fb::ColumnBins* column : *stored.columns()) {
    require_intact(column->feature() < columns && column->edges()->size() + 2 <= kMaxBins,
                   "a column's bins are out of range");
    binning.columns.push_back({.feature = column->feature(),
                               .edges = read_vector(column->edges()),
                               .level_bins = read_vector(column->level_bins())});
  }
  return binning;
}

Offset<fb::Scaling> write_operation(const Writer& to, const Scaling& scaling) {
  return fb::CreateScaling(*to.builder, write_scales(*to.builder, scaling.columns));
}

Scaling read_scaling(const fb::Scaling& stored, size_t columns) {
  return {.columns = read_scales(*stored.columns(), columns)};
}

Offset<fb::Generation> write_operation(const Writer& to, const Generation& generation) {
  Builder& builder = *to.builder;
  return fb::CreateGeneration(
      builder, write_list(builder, generation.columns, [&](const Recipe& recipe) {
        const auto features = builder.CreateVector(recipe.features);
        const auto operations = builder.CreateVectorScalarCast<uint8_t>(recipe.operations.data(),
                                                                        recipe.operations.size());
        const auto values = builder.CreateVector(recipe.values);
        const auto ranks = write_scales(builder, recipe.ranks);
        const fb::Blob keys =
            recipe.keys.empty() ? fb::Blob() : to.file->add(std::span(recipe.keys));
        return fb::CreateRecipe(builder, static_cast<uint8_t>(recipe.kind), features, operations,
                                recipe.keys.empty() ? nullptr : &keys, values, recipe.fallback,
                                ranks);
      }));
}

Generation read_generation(const fb::Generation& stored, const ContainerReader& file,
                           size_t columns) {
  Generation generation;
  for (const fb::Recipe* recipe : *stored.columns()) {
    generation.columns.push_back(read_recipe(*recipe, file, columns));
  }
  return generation;
}

}  // namespace priorfit
