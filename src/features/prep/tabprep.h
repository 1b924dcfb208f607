#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "base/random.h"
#include "features/target_encoding.h"
#include "model/generation.h"

// TabPrep's generators of columns, as AutoGluon has them.
namespace priorfit {

/// How many of each kind of column at most. With none, categories are just encoded.
struct PrepOptions {
  Encoding encoding = Encoding::kTabPrep;
  size_t arithmetic = 0;
  size_t interactions = 0;
  size_t group_pairs = 0;
  size_t subsets = 0;
  size_t max_columns = 0;
};

/// Takes a new column and its values on the training rows. It returns false to stop the generator.
using ColumnSink = std::function<bool(Recipe, std::span<const double>)>;

/// What generators choose their inputs by.
struct ColumnProfile {
  uint32_t feature = 0;
  size_t levels = 0;  ///< Zero for a number.
  size_t distinct = 0;
  double missing_share = 0;
  double commonest_share = 0;
  bool integers = true;
};

/// One fold's training rows, and where its columns go.
struct Prep {
  MatrixView training;
  std::span<const ColumnProfile> profiles;
  const CategoryEncoder* encoder;
  Random* random;
  ColumnSink sink;

  /// Hands over a column that does not depend on the target.
  bool emit(Recipe recipe) const;
};

// Each returns false if the sink stopped it.
bool add_arithmetic(const Prep& prep, size_t budget);
bool add_group_statistics(const Prep& prep, size_t pairs);
/// Each category, and pairs and triples of them, encoded.
bool add_encodings(const Prep& prep, size_t interactions);
/// Target encodings of rows' values on random subsets of the columns.
bool add_subset_encodings(const Prep& prep, size_t subsets);

/// The work to generate and bin one cell.
constexpr double kGenerationWork = 22e-9;

/// About how many columns `generate_columns` gives.
size_t count_generated(const Schema& schema, const PrepOptions& options);

/// The numbers as they are, then every generator's columns.
bool generate_columns(const Schema& schema, MatrixView training, const CategoryEncoder& encoder,
                      const PrepOptions& options, uint64_t seed, const ColumnSink& sink);

}  // namespace priorfit
