#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/sparse.h"

namespace priorfit {

/// An n-gram, by its hash, and how often a document has it. Model files store the hashes, so they
/// must never change.
struct Term {
  uint64_t hash = 0;
  uint32_t count = 0;
};

/// The stage that cuts a text column into n-grams. docs/text.md has the rules.
struct Analyzer {
  static constexpr size_t kLongest = 8;
  /// Characters are taken within words, as scikit-learn's `char_wb` does.
  enum class Unit : uint8_t { kWords, kCharacters };

  /// One thread's memory.
  struct Scratch {
    struct Token {
      size_t begin, end;
      uint64_t hash;
    };
    std::u32string characters;
    std::vector<Token> tokens;
    std::vector<uint64_t> hashes;
  };

  uint32_t column = 0;  ///< Among the text columns.
  Unit unit = Unit::kWords;
  bool plain = false;  ///< Whether to follow scikit-learn's rules.
  uint8_t shortest = 1;
  uint8_t longest = 1;

  auto operator<=>(const Analyzer&) const = default;

  /// Adds a row with each term of `text` once.
  void count(std::string_view text, Scratch& scratch, Ragged<Term>& terms) const;
  /// Adds the spelling of each, by its hash.
  void spell(std::string_view text, std::map<uint64_t, std::string>& spellings) const;
};

}  // namespace priorfit
