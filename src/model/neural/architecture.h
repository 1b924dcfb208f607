#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "priorfit/network.h"

namespace priorfit::nn {

/// A network's input columns, in this order.
struct Inputs {
  size_t numbers = 0;
  size_t flags = 0;  ///< Numbers that need no embedding, having two values.
  /// Of each category. A code outside them stands for no level at all.
  std::vector<uint32_t> levels;

  size_t columns() const { return numbers + flags + levels.size(); }
};

/// How each input becomes columns for the first layer (Gorishniy et al. 2022).
struct Embedding {
  /// Model files store it by value.
  enum class Kind : uint8_t { kNone, kLinear, kPeriodic, kPiecewise, kPiecewiseA, kCosine };

  static constexpr size_t kMaxTerms = 256;

  Kind kind = Kind::kNone;
  size_t size = 1;           ///< Columns per number.
  size_t terms = 0;          ///< Frequencies of a periodic one, or most bins of a piecewise one.
  bool lite = false;         ///< Periodic: all numbers share one linear layer.
  bool relu = false;         ///< Piecewise: after the sum over bins.
  size_t max_one_hot = 0;    ///< A category with more levels is looked up in a learned table.
  size_t category_size = 1;  ///< That table's columns.

  bool piecewise() const { return kind == Kind::kPiecewise || kind == Kind::kPiecewiseA; }
  bool looks_up(size_t levels) const { return levels > max_one_hot; }
};

struct Architecture {
  Inputs inputs;
  Embedding embedding;
  Layers layers;                ///< The head is the last.
  bool learned_inputs = false;  ///< Whether training needs the gradient of the inputs too.

  /// How many columns each input becomes.
  std::vector<size_t> embedded_widths() const;
};

/// The members that the view makes, or 1 if there is none.
size_t count_members(const Layers& layers);

/// Throws InputError if the layers are in an order that makes no network.
void check_order(const Layers& layers);

}  // namespace priorfit::nn
