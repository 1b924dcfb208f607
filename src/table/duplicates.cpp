#include "table/duplicates.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <unordered_map>

#include "base/random.h"

namespace priorfit {
namespace {

uint64_t bits_of(double value) {
  return std::isnan(value) ? 1 : std::bit_cast<uint64_t>(value + 0.0);  // -0 + 0 is 0.
}

/// The chance that two rows agree in a column.
double agreement(std::span<const double> column) {
  std::unordered_map<uint64_t, double> counts;
  double agreeing_pairs = 0;
  for (const double value : column) agreeing_pairs += 2 * counts[bits_of(value)]++;
  const auto rows = static_cast<double>(column.size());
  return agreeing_pairs / (rows * (rows - 1));
}

/// Whether rows would repeat this often even if each were drawn afresh.
bool repeats_are_natural(std::span<const std::span<const double>> columns, size_t distinct) {
  constexpr size_t kCopiesOfASmallDomain = 20;
  const size_t rows = columns.front().size();
  if (distinct * kCopiesOfASmallDomain <= rows) return true;
  // A row's expected twins if the columns were independent; dependence only adds to them.
  auto chance_twins = static_cast<double>(rows - 1);
  const double seen_twins = static_cast<double>(rows) / static_cast<double>(distinct) - 1;
  const double enough = std::max(0.25, seen_twins / 2);
  for (size_t j = 0; j < columns.size() && chance_twins >= enough; ++j) {
    chance_twins *= agreement(columns[j]);
  }
  return chance_twins >= enough;
}

}  // namespace

std::vector<uint32_t> group_duplicates(const Dataset& data) {
  std::vector<std::span<const double>> columns{data.labels.values};
  for (size_t j = 0; j < data.features.columns(); ++j) columns.push_back(data.features.column(j));

  // A collision of hashes would only keep two more rows together.
  std::vector<uint64_t> hashes(data.rows());
  for (const std::span<const double> column : columns) {
    for (size_t row = 0; row < hashes.size(); ++row) {
      hashes[row] = scramble(hashes[row] + 1) ^ bits_of(column[row]);
    }
  }
  std::unordered_map<uint64_t, uint32_t> ids(hashes.size());
  std::vector<uint32_t> groups(hashes.size());
  for (size_t row = 0; row < hashes.size(); ++row) {
    groups[row] = ids.emplace(hashes[row], ids.size()).first->second;
  }
  if (ids.size() == groups.size() || repeats_are_natural(columns, ids.size())) return {};
  return groups;
}

}  // namespace priorfit
