#include "base/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <utility>

namespace priorfit {
namespace {

bool is_unspaced(char32_t character) {
  constexpr auto kBlocks = std::to_array<std::pair<char32_t, char32_t>>({
      {0x0e00, 0x109f},    // Thai, Lao, Tibetan and Myanmar
      {0x1780, 0x17ff},    // Khmer
      {0x3040, 0x9fff},    // Kana and Han
      {0xf900, 0xfaff},    // More Han
      {0x20000, 0x3ffff},  // Rare Han
  });
  return std::ranges::any_of(
      kBlocks, [&](auto block) { return character >= block.first && character <= block.second; });
}

}  // namespace

CharacterKind kind_of(char32_t character) {
  const utf8proc_property_t& property =
      *utf8proc_get_property(static_cast<utf8proc_int32_t>(character));
  const auto category = property.category;
  if ((category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) || character == '_') {
    return is_unspaced(character) ? CharacterKind::kUnspaced : CharacterKind::kLetter;
  }
  if (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) {
    return CharacterKind::kMark;
  }
  if (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO) {
    return CharacterKind::kDigit;
  }
  const bool separates =
      property.bidi_class >= UTF8PROC_BIDI_CLASS_B && property.bidi_class <= UTF8PROC_BIDI_CLASS_WS;
  return separates || category == UTF8PROC_CATEGORY_ZS ? CharacterKind::kSpace
                                                       : CharacterKind::kOther;
}

char32_t lower_case(char32_t character) {
  return static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(character)));
}

void decode(std::string_view text, std::u32string& characters) {
  constexpr utf8proc_int32_t kReplacement = 0xfffd;
  characters.resize(text.size());
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  size_t count = 0;
  for (utf8proc_ssize_t at = 0; at < std::ssize(text); ++count) {
    utf8proc_int32_t character = bytes[at];
    const utf8proc_ssize_t length =
        character < 0x80 ? 1 : utf8proc_iterate(bytes + at, std::ssize(text) - at, &character);
    characters[count] = static_cast<char32_t>(length > 0 ? character : kReplacement);
    at += std::max<utf8proc_ssize_t>(length, 1);
  }
  characters.resize(count);
}

std::string to_utf8(std::u32string_view characters) {
  std::string text;
  std::array<utf8proc_uint8_t, 4> bytes{};
  for (const char32_t character : characters) {
    const utf8proc_ssize_t length =
        utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
    text.append(bytes.begin(), bytes.begin() + length);
  }
  return text;
}

}  // namespace priorfit
