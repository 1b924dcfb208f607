#include "base/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace priorfit {

std::string_view trim(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  const auto is_blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty()) {
    if (is_blank(text.front())) {
      text.remove_prefix(1);
    } else if (is_blank(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(kNoBreakSpace.size());
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kNoBreakSpace.size());
    } else {
      break;
    }
  }
  return text;
}

bool is_word(std::string_view text, std::string_view lowercase) {
  return std::ranges::equal(text, lowercase, {}, to_lower);
}

bool is_ascii(std::string_view text) {
  unsigned bits = 0;
  for (const unsigned char byte : text) bits |= byte;  // With no early exit, it vectorises.
  return bits < 0x80;
}

std::string fold_case(std::string_view text) {
  if (is_ascii(text)) {
    std::string lowered(text);
    std::ranges::transform(lowered, lowered.begin(), to_lower);
    return lowered;
  }
  utf8proc_uint8_t* folded = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &folded,
      static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE | UTF8PROC_COMPAT));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(folded, std::free);
  if (size < 0) return std::string(text);  // Not UTF-8: the bytes stand for themselves.
  return {reinterpret_cast<const char*>(folded), static_cast<size_t>(size)};
}

std::string printable(std::string_view text, size_t max_bytes) {
  const auto continues_character = [](char c) { return static_cast<unsigned char>(c) >> 6U == 2; };
  size_t size = std::min(text.size(), max_bytes);
  while (size > 0 && size < text.size() && continues_character(text[size])) --size;
  std::string shown(text.substr(0, size));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return size < text.size() ? shown + "..." : shown;
}

std::string count_of(size_t count, std::string_view singular, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", singular);
  if (plural.empty()) return fmt::format("{} {}s", fmt::group_digits(count), singular);
  return fmt::format("{} {}", fmt::group_digits(count), plural);
}

}  // namespace priorfit
