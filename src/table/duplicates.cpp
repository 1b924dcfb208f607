#include "table/duplicates.h"

#include <hwy/contrib/sort/vqsort.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <unordered_map>
#include <utility>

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

  const TextView texts = data.text_view();
  Matrix digests(texts.rows, texts.columns);
  for (size_t j = 0; j < texts.columns; ++j) {
    for (size_t row = 0; row < texts.rows; ++row) {
      const std::string_view text = texts(row, j);
      digests(row, j) = static_cast<double>(XXH3_64bits(text.data(), text.size()));
    }
    columns.emplace_back(digests.column(j));
  }

  // A collision of hashes would only keep two more rows together.
  std::vector<uint64_t> hashes(data.rows());
  for (const std::span<const double> column : columns) {
    for (size_t row = 0; row < hashes.size(); ++row) {
      hashes[row] = scramble(hashes[row] + 1) ^ bits_of(column[row]);
    }
  }
  std::vector<hwy::K64V64> sorted(hashes.size());
  for (size_t row = 0; row < hashes.size(); ++row) sorted[row] = {.value = row, .key = hashes[row]};
  hwy::VQSort(sorted.data(), sorted.size(), hwy::SortAscending());
  // Groups are numbered by their first row, so the numbers do not depend on the hashes.
  std::vector<uint32_t> groups(hashes.size());
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto end =
        std::find_if(first, sorted.end(), [&](const auto& row) { return row.key != first->key; });
    const std::span copies(std::exchange(first, end), end);
    const auto earliest =
        static_cast<uint32_t>(std::ranges::min(copies, {}, &hwy::K64V64::value).value);
    for (const hwy::K64V64& copy : copies) groups[copy.value] = earliest;
  }
  uint32_t distinct = 0;
  for (size_t row = 0; row < groups.size(); ++row) {
    groups[row] = groups[row] == row ? distinct++ : groups[groups[row]];
  }
  if (distinct == groups.size() || repeats_are_natural(columns, distinct)) return {};
  return groups;
}

}  // namespace priorfit
