#include <algorithm>
#include <span>
#include <utility>

#include "model/file/operation_codecs.h"

namespace priorfit {
namespace {

struct TreeSize {
  uint32_t leaves = 0;
  uint32_t sets = 0;
};

static_assert(sizeof(TreeSplit) == 8 && sizeof(BinSet) == 32 && sizeof(LeafTable::Line) == 16 &&
                  sizeof(LeafTable::Term) == 24,
              "Files hold these as they are.");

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

LeafTable read_leaves(const fb::Forest& stored, const ContainerReader& file, size_t features) {
  LeafTable leaves;
  if (stored.vectors() != nullptr) {
    leaves = {.width = stored.base()->size(), .vectors = file.read<float>(*stored.vectors())};
  } else if (stored.lines() != nullptr && stored.terms() != nullptr) {
    leaves = {.lines = file.read<LeafTable::Line>(*stored.lines()),
              .terms = file.read<LeafTable::Term>(*stored.terms())};
  }
  for (const LeafTable::Line& line : leaves.lines) {
    require_intact(size_t{line.first_term} + line.terms <= leaves.terms.size(),
                   "a linear leaf lies outside its terms");
  }
  for (const LeafTable::Term& term : leaves.terms) {
    require_intact(term.feature < features, "a linear leaf reads no feature");
  }
  return leaves;
}

}  // namespace

Offset<fb::Forest> write_operation(const Writer& to, const Forest& forest) {
  const Trees& trees = forest.trees();
  std::vector<TreeSize> sizes(trees.size());
  for (size_t t = 0; t < trees.size(); ++t) {
    sizes[t] = {.leaves = static_cast<uint32_t>(trees[t].values.size()),
                .sets = static_cast<uint32_t>(trees[t].sets.size())};
  }
  const fb::Blob tree_sizes = to.file->add(std::span<const TreeSize>(sizes));
  const fb::Blob splits = to.file->add(trees.splits());
  const fb::Blob values = to.file->add(trees.values());
  const fb::Blob sets = to.file->add(trees.sets());
  const LeafTable& leaves = forest.leaves();
  const bool has_vectors = leaves.width > 0;
  const bool has_lines = !leaves.lines.empty();
  const fb::Blob vectors = has_vectors ? to.file->add(std::span(leaves.vectors)) : fb::Blob();
  const fb::Blob lines = has_lines ? to.file->add(std::span(leaves.lines)) : fb::Blob();
  const fb::Blob terms = has_lines ? to.file->add(std::span(leaves.terms)) : fb::Blob();
  const Readout& readout = forest.readout();
  return fb::CreateForestDirect(*to.builder, &readout.base, readout.scale,
                                static_cast<uint8_t>(readout.link), &tree_sizes, &splits, &values,
                                &sets, has_vectors ? &vectors : nullptr,
                                has_lines ? &lines : nullptr, has_lines ? &terms : nullptr);
}

Forest read_forest(const fb::Forest& stored, const ContainerReader& file, size_t columns,
                   size_t features) {
  Readout readout = read_readout(stored);
  LeafTable leaves = read_leaves(stored, file, features);
  require_intact(
      leaves.width > 0 ? readout.link == Link::kIdentity : suits(readout.link, readout.scores()),
      "a forest's scores do not suit its link");
  Trees trees = read_trees(stored, file, columns);
  const auto is_entry = [&](double value) {
    return value >= 0 && value < static_cast<double>(leaves.size());
  };
  require_intact(leaves.empty() || std::ranges::all_of(trees.values(), is_entry),
                 "a leaf lies outside its table");
  return {std::move(trees), std::move(readout), std::move(leaves)};
}

}  // namespace priorfit
