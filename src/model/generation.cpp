#include "model/generation.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "base/random.h"
#include "base/search.h"
#include "table/cells.h"

namespace priorfit {
namespace {

uint64_t extend_key(uint64_t key, double value) {
  // Adding zero turns -0 into 0.
  return derive_seed(key,
                     std::isnan(value) ? 1 : std::bit_cast<uint64_t>(std::rint(100 * value) + 0.0));
}

void compute_arithmetic(const Recipe& recipe, MatrixView table, std::span<double> out) {
  std::ranges::copy(table.column(recipe.features.front()), out.begin());
  for (size_t i = 0; i < recipe.operations.size(); ++i) {
    const auto apply = [&](const auto& operation) {
      std::ranges::transform(out, table.column(recipe.features[i + 1]), out.begin(), operation);
    };
    switch (recipe.operations[i]) {
      case Recipe::Operation::kDivide:
        apply(std::divides());
        break;
      case Recipe::Operation::kMultiply:
        apply(std::multiplies());
        break;
      case Recipe::Operation::kSubtract:
        apply(std::minus());
        break;
      case Recipe::Operation::kAdd:
        apply(std::plus());
        break;
    }
  }
}

double look_up(const Recipe& recipe, MatrixView table, size_t row) {
  uint64_t key = 0;
  for (const uint32_t feature : recipe.features) key = extend_key(key, table.column(feature)[row]);
  if (recipe.keys.empty()) return recipe.fallback;
  const size_t found = last_not_above(std::span(recipe.keys), key);
  return recipe.keys[found] == key ? recipe.values[found] : recipe.fallback;
}

double within_group(const Recipe& recipe, double level, double value) {
  constexpr double kMiddleRank = 0.5;
  const bool ranks = recipe.kind == Recipe::Kind::kGroupRank;
  const auto levels = static_cast<double>(ranks ? recipe.ranks.size() : recipe.values.size());
  if (level >= 0 && level < levels) {
    const auto index = static_cast<size_t>(level);
    return ranks ? recipe.ranks[index](value) : value / (recipe.values[index] + 1e-8);
  }
  return ranks ? kMiddleRank : kMissing;
}

}  // namespace

void Recipe::compute(MatrixView table, std::span<double> out) const {
  if (kind == Kind::kArithmetic) {
    compute_arithmetic(*this, table, out);
  } else if (kind == Kind::kLookup) {
    for (size_t row = 0; row < table.rows; ++row) out[row] = look_up(*this, table, row);
  } else {
    std::ranges::transform(
        table.column(features[0]), table.column(features[1]), out.begin(),
        [&](double level, double value) { return within_group(*this, level, value); });
  }
  for (double& value : out) value = std::isinf(value) ? kMissing : value;
}

std::vector<uint64_t> row_keys(MatrixView table, std::span<const uint32_t> features) {
  std::vector<uint64_t> keys(table.rows);
  for (const uint32_t feature : features) {
    std::ranges::transform(keys, table.column(feature), keys.begin(), extend_key);
  }
  return keys;
}

void Generation::apply(MatrixView features, Matrix& generated) const {
  generated.reset(features.rows, columns.size());
  for (size_t j = 0; j < columns.size(); ++j) columns[j].compute(features, generated.column(j));
}

}  // namespace priorfit
