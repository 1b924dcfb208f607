#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/hash_index.h"
#include "model/text/analyzer.h"

namespace priorfit {

/// What a term's count in a document is worth. Model files store it by value.
enum class TermFrequency : uint8_t { kCount, kSublinear, kBinary };
constexpr std::array kTermFrequencies{"count", "sublinear", "binary"};

/// The stage that turns an analyzer's terms into TF-IDF rows of unit length. Other terms are left
/// out.
struct Vocabulary {
  HashIndex terms;
  std::vector<float> idf;  ///< By term.
  TermFrequency frequency = TermFrequency::kCount;

  /// Turns a row's counts into weights.
  void weigh(std::span<Entry> row) const;
  void apply(const Ragged<Term>& counted, SparseRows& rows) const;
};

}  // namespace priorfit
