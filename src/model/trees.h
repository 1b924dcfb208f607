#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/binning.h"

namespace priorfit {

constexpr size_t kMaxLeaves = 32768;

/// Bin b is bit b % 8 of byte b / 8.
struct BinSet {
  std::array<uint8_t, kMaxBins / 8> bytes{};

  bool contains(uint8_t bin) const { return ((bytes[bin / 8] >> (bin % 8U)) & 1U) != 0; }
  void insert(uint8_t bin) { bytes[bin / 8] |= static_cast<uint8_t>(1U << (bin % 8U)); }
};

/// The bins from `low` to `low + span`. This one test is a threshold with missing values to the
/// left (low 0) or to the right (low 1), or one category against the rest (span 0).
struct BinRange {
  uint8_t low = 0;
  uint8_t span = 0;

  bool contains(uint8_t bin) const { return static_cast<uint8_t>(bin - low) <= span; }
};

/// A tree is its splits in the order in which they were made, starting from leaf 0. Split i leaves
/// the rows that pass its test in `leaf`, and moves the others right, to the new leaf i + 1.
struct TreeSplit {
  uint16_t leaf = 0;
  uint16_t column = 0;
  BinRange range;
  uint16_t set = 0;  ///< If not zero, the test is the tree's set number `set - 1`, not `range`.
};

struct TreeView {
  std::span<const TreeSplit> splits;
  std::span<const float> values;  ///< One per leaf.
  std::span<const BinSet> sets;

  bool goes_left(const TreeSplit& split, uint8_t bin) const {
    return split.set == 0 ? split.range.contains(bin) : sets[split.set - 1].contains(bin);
  }
};

/// Many trees in flat arrays.
class Trees {
 public:
  size_t size() const { return starts_.size() - 1; }
  size_t leaves() const { return values_.size(); }
  TreeView operator[](size_t index) const;

  void push_back(TreeView tree);
  /// Adds the first `count` of `others`.
  void append(const Trees& others, size_t count);
  void reserve(size_t leaves);
  /// Renumbers the columns that are split on from 0, and returns what each was.
  std::vector<size_t> drop_unused_columns();

  std::span<const TreeSplit> splits() const { return splits_; }
  std::span<const float> values() const { return values_; }
  std::span<const BinSet> sets() const { return sets_; }

 private:
  struct Start {
    size_t leaf = 0;
    size_t set = 0;
  };

  std::vector<Start> starts_{Start()};
  std::vector<TreeSplit> splits_;
  std::vector<float> values_;
  std::vector<BinSet> sets_;
};

}  // namespace priorfit
