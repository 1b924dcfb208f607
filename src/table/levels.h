#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "priorfit/table.h"

namespace priorfit {

struct Levels {
  std::vector<std::string> names;  ///< Sorted.
  size_t cells = 0;                ///< That are not empty.
  /// A spelling that was merged into another, and that other. Empty if there was none.
  std::pair<std::string, std::string> merged;
};

/// By value if all are numbers, else by code point.
void sort_levels(std::vector<std::string>& names);

/// The distinct values of a column. Spellings of one value (1 and 1.0; Paris and PARIS) merge into
/// the commonest. Short codes keep their case, since "a" and "A" often differ in meaning.
Levels collect_levels(const Column& column);

/// Removes words such as NA and null, if they are how `column` spells a missing value: it has no
/// empty cell, and they fill at most `most_share` of it. Among short codes in capitals, NA is one.
void drop_missing_words(const Column& column, Levels& levels, double most_share);

/// Finds the level that a cell means, even if its file spells it differently.
class LevelIndex {
 public:
  LevelIndex() = default;
  explicit LevelIndex(std::span<const std::string> levels);

  /// The level spelled as the cell is or, failing that, the only one of the same number, truth
  /// value or letters.
  std::optional<uint32_t> find(const Cell& cell) const;

 private:
  std::optional<uint32_t> find_text(std::string_view text) const;

  bool flags_ = false;  ///< Whether every level is a truth value.
  TextMap<uint32_t> exact_;
  TextMap<std::optional<uint32_t>> loose_;  ///< Nothing where several levels share the key.
};

}  // namespace priorfit
