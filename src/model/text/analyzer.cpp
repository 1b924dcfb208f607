#include "model/text/analyzer.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <bit>

#include "base/random.h"
#include "base/text.h"
#include "base/unicode.h"

namespace priorfit {
namespace {

using Scratch = Analyzer::Scratch;
using enum CharacterKind;

constexpr char32_t kAscii = 128;

const std::array<CharacterKind, kAscii>& ascii_kinds() {
  static const auto kinds = [] {
    std::array<CharacterKind, kAscii> table{};
    for (char32_t c = 0; c < kAscii; ++c) table.at(c) = kind_of(c);
    return table;
  }();
  return kinds;
}

void read_lowered(std::string_view text, bool plain, std::u32string& characters) {
  if (is_ascii(text)) {
    characters.resize(text.size());
    std::ranges::transform(text, characters.begin(), to_lower);
  } else {
    decode(plain ? std::string(text) : fold_case(text), characters);
    std::ranges::transform(characters, characters.begin(), lower_case);
  }
}

constexpr uint64_t extended(uint64_t hash, uint64_t item) {
  return (hash + item + 1) * 0x9e3779b97f4a7c15U;
}

/// Runs of letters and digits. Unless `plain`, they may be short and have marks, and each symbol
/// and each letter of an unspaced script is one too, as is the start of the text.
void find_words(bool plain, Scratch& scratch) {
  const std::u32string_view text = scratch.characters;
  const auto& kinds = ascii_kinds();
  const auto kind_at = [&](size_t at) {
    return text[at] < kAscii ? kinds[text[at]] : kind_of(text[at]);
  };
  const auto in_run = [&](CharacterKind kind) {
    return kind == kLetter || kind == kDigit || kind == (plain ? kUnspaced : kMark);
  };
  scratch.tokens.assign(plain ? 0 : 1, {});
  for (size_t end = 0; end < text.size();) {
    const size_t begin = end++;
    const CharacterKind kind = kind_at(begin);
    if (kind == kSpace) continue;
    uint64_t hash = extended(0, text[begin]);
    while (end < text.size() &&
           (in_run(kind) ? in_run(kind_at(end)) : !plain && kind_at(end) == kMark)) {
      hash = extended(std::rotl(hash, 32), text[end++]);
    }
    if (!plain || end - begin >= 2) {
      scratch.tokens.push_back({.begin = begin, .end = end, .hash = scramble(hash)});
    }
  }
}

/// Calls `emit(hash, spell)` for each n-gram, where `spell()` gives its characters.
template <typename Emit>
void word_grams(const Analyzer& analyzer, Scratch& scratch, const Emit& emit) {
  find_words(analyzer.plain, scratch);
  const std::span<const Scratch::Token> tokens = scratch.tokens;
  for (size_t first = 0; first < tokens.size(); ++first) {
    uint64_t hash = 0;
    for (size_t n = 1; n <= std::min<size_t>(analyzer.longest, tokens.size() - first); ++n) {
      hash = scramble(extended(hash, 0) ^ tokens[first + n - 1].hash);
      const auto spell = [&] {
        std::u32string spelling;
        for (const auto& [begin, end, token] : tokens.subspan(first, n)) {
          spelling.append(U" ").append(scratch.characters, begin, end - begin);
        }
        return spelling.substr(1);
      };
      if (n >= analyzer.shortest) emit(hash, spell);
    }
  }
}

template <typename Emit>
void character_grams(const Analyzer& analyzer, Scratch& scratch, const Emit& emit) {
  std::u32string& text = scratch.characters;
  const auto& kinds = ascii_kinds();
  std::ranges::replace_if(
      text, [&](char32_t c) { return (c < kAscii ? kinds[c] : kind_of(c)) == kSpace; }, U' ');
  text.insert(0, 1, U' ').push_back(U' ');
  for (size_t start = 0, end = 0; (end = text.find(U' ', start + 1)) != std::u32string::npos;
       start = end) {
    // With the space on either side.
    const std::u32string_view word = std::u32string_view(text).substr(start, end - start + 1);
    for (size_t first = 0; first < word.size() && word.size() > 2; ++first) {
      uint64_t hash = 0;
      for (size_t n = 1; n <= std::min<size_t>(analyzer.longest, word.size() - first); ++n) {
        hash = extended(std::rotl(hash, 32), word[first + n - 1]);
        if (n >= analyzer.shortest || n == word.size()) {
          emit(scramble(hash), [&] { return std::u32string(word.substr(first, n)); });
        }
      }
    }
  }
}

template <typename Emit>
void for_each_gram(const Analyzer& analyzer, std::string_view text, Scratch& scratch,
                   const Emit& emit) {
  read_lowered(text, analyzer.plain, scratch.characters);
  if (analyzer.unit == Analyzer::Unit::kWords) {
    word_grams(analyzer, scratch, emit);
  } else {
    character_grams(analyzer, scratch, emit);
  }
}

}  // namespace

void Analyzer::count(std::string_view text, Scratch& scratch, Ragged<Term>& terms) const {
  std::vector<uint64_t>& hashes = scratch.hashes;
  hashes.clear();
  for_each_gram(*this, text, scratch,
                [&](uint64_t hash, const auto& /*spell*/) { hashes.push_back(hash); });
  hwy::VQSort(hashes.data(), hashes.size(), hwy::SortAscending());
  for (size_t i = 0; i < hashes.size(); ++i) {
    if (i == 0 || hashes[i] != hashes[i - 1]) terms.items().push_back({.hash = hashes[i]});
    ++terms.items().back().count;
  }
  terms.end_row();
}

void Analyzer::spell(std::string_view text, std::map<uint64_t, std::string>& spellings) const {
  Scratch scratch;
  for_each_gram(*this, text, scratch, [&](uint64_t hash, const auto& spell) {
    if (!spellings.contains(hash)) spellings.emplace(hash, to_utf8(spell()));
  });
}

}  // namespace priorfit
