#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace priorfit {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

/// Without the blanks and no-break spaces at either end.
std::string_view trim(std::string_view text);

/// Whether `text` is the ASCII word `lowercase`, in any letter case.
bool is_word(std::string_view text, std::string_view lowercase);

bool is_ascii(std::string_view text);

/// Unicode case folding and NFKC: texts that read the same fold to the same bytes.
std::string fold_case(std::string_view text);

/// Users' text made fit for a terminal: on one line, with no control characters, and cut short.
std::string printable(std::string_view text, size_t max_bytes = 60);

/// "1 row", "1,200 rows".
std::string count_of(size_t count, std::string_view singular, std::string_view plural = {});

struct TextHash {
  using is_transparent = void;
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

/// A map that owns its keys and is searched by view.
template <typename Value>
using TextMap = std::unordered_map<std::string, Value, TextHash, std::equal_to<>>;

}  // namespace priorfit
