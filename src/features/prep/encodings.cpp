#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "features/prep/tabprep.h"

namespace priorfit {
namespace {

using Features = std::vector<uint32_t>;

/// Encodes the combination of `features` as one category, unless under `least_repeats` of the rows
/// share theirs with another.
bool encode_combination(const Prep& prep, const Features& features, double smoothing,
                        double least_repeats = 0) {
  const std::vector<uint64_t> of_rows = row_keys(prep.training, features);
  std::vector<hwy::K64V64> sorted(of_rows.size());
  for (size_t row = 0; row < sorted.size(); ++row) {
    sorted[row] = {.value = row, .key = of_rows[row]};
  }
  hwy::VQSort(sorted.data(), sorted.size(), hwy::SortAscending());
  std::vector<uint64_t> keys;
  std::vector<uint32_t> levels(sorted.size());
  for (const hwy::K64V64& entry : sorted) {
    if (keys.empty() || entry.key != keys.back()) keys.push_back(entry.key);
    levels[entry.value] = static_cast<uint32_t>(keys.size() - 1);
  }
  if (static_cast<double>(levels.size() - keys.size()) <
      least_repeats * static_cast<double>(levels.size())) {
    return true;
  }
  for (const EncodedLevels& encoded : prep.encoder->encode(levels, keys.size(), smoothing)) {
    Recipe recipe{.kind = Recipe::Kind::kLookup, .features = features, .fallback = encoded.unseen};
    for (size_t level = 0; level < keys.size(); ++level) {
      if (encoded.by_level[level] == encoded.unseen) continue;
      recipe.keys.push_back(keys[level]);
      recipe.values.push_back(encoded.by_level[level]);
    }
    if (!prep.sink(std::move(recipe), encoded.training)) return false;
  }
  return true;
}

Features draw_subset(Features columns, size_t size, Random& random) {
  random.choose(std::span(columns), size);
  columns.resize(size);
  std::ranges::sort(columns);
  return columns;
}

}  // namespace

bool add_encodings(const Prep& prep, size_t interactions) {
  constexpr double kSmoothing = 10;
  Features categories;
  for (const ColumnProfile& column : prep.profiles) {
    if (column.levels == 0) continue;
    if (!encode_combination(prep, {column.feature}, kSmoothing)) return false;
    if (column.distinct >= 2) categories.push_back(column.feature);
  }
  const size_t count = categories.size();
  if (count < 3) return true;
  const size_t pairs = count * (count - 1) / 2;
  const size_t triples = pairs * (count - 2) / 3;
  std::set<Features> drawn;
  while (drawn.size() < std::min(interactions, pairs + triples)) {
    const auto [subset, fresh] =
        drawn.insert(draw_subset(categories, drawn.size() < pairs ? 2 : 3, *prep.random));
    if (fresh && !encode_combination(prep, *subset, kSmoothing)) return false;
  }
  return true;
}

bool add_subset_encodings(const Prep& prep, size_t subsets) {
  constexpr size_t kMostColumns = 150;
  constexpr size_t kTriesPerSubset = 50;
  // With fewer, the column is nearly constant, and its table would hold every row.
  constexpr double kLeastRepeats = 0.05;
  std::vector<ColumnProfile> ranked(prep.profiles.begin(), prep.profiles.end());
  std::ranges::stable_sort(ranked, {}, [](const ColumnProfile& column) {
    return std::tuple(column.levels == 0, column.distinct != 2, !column.integers, column.distinct);
  });
  Features columns;
  for (const ColumnProfile& column :
       std::span(ranked).first(std::min(ranked.size(), kMostColumns))) {
    columns.push_back(column.feature);
  }
  std::set<Features> drawn;
  for (size_t tries = 0; drawn.size() < subsets && tries < kTriesPerSubset * subsets; ++tries) {
    const bool whole = tries == 0 || columns.size() < 3;
    const size_t size = whole ? columns.size() : 2 + prep.random->below(columns.size() - 2);
    const auto [subset, fresh] = drawn.insert(draw_subset(columns, size, *prep.random));
    if (fresh && !encode_combination(prep, *subset, 0, kLeastRepeats)) return false;
  }
  return true;
}

}  // namespace priorfit
