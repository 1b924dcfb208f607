#include "compare/outline.h"

#include <xxhash.h>

#include <bit>
#include <cmath>

#include "base/random.h"
#include "table/splits.h"

namespace priorfit::compare {
namespace {

/// Sums make it blind to order. A cell is hashed with its row's target.
uint64_t content_of(const Dataset& data) {
  const auto bits = [](double value) {
    return std::isnan(value) ? 1 : std::bit_cast<uint32_t>(static_cast<float>(value) + 0.0F);
  };
  const auto hash = [](std::string_view text) { return XXH3_64bits(text.data(), text.size()); };
  const TextView texts = data.text_view();
  const std::vector<Feature> features = data.schema.features();
  uint64_t sum = 0;
  for (size_t row = 0; row < data.rows(); ++row) {
    uint64_t cells = 0;
    for (size_t j = 0; j < features.size(); ++j) {
      const ColumnSchema& column = data.schema.columns[features[j].column];
      const double value = data.features(row, j);
      // A level's number depends on the order of the rows.
      if (features[j].levels > 0 && !std::isnan(value)) {
        cells += hash(column.levels[static_cast<size_t>(value)]);
      } else if (column.type != ColumnType::kText) {
        cells += derive_seed(0, bits(value));
      }
    }
    for (size_t j = 0; j < texts.columns; ++j) cells += hash(texts(row, j));
    sum += derive_seed(cells, bits(data.labels.values[row]));
  }
  return sum;
}

}  // namespace

Outline outline(const Table& table, const FitOptions& options, const WarningSink& warn) {
  ThreadPool pool(thread_count(options.threads));
  Outline made{.data = make_dataset(table, options, {.warn = warn}, pool)};
  made.content = content_of(made.data);
  made.folds.assign(made.data.rows(), -1);
  if (!options.folds) return made;
  const Split split = split_dataset(made.data, {.folds = *options.folds, .seed = options.seed});
  for (size_t fold = 0; fold < split.folds.size(); ++fold) {
    for (const uint32_t row : split.folds[fold].validation) {
      made.folds[row] = static_cast<int>(fold);
    }
  }
  return made;
}

}  // namespace priorfit::compare
