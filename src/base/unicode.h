#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace priorfit {

enum class CharacterKind : uint8_t {
  kSpace,
  kLetter,  ///< Or an underscore.
  kDigit,
  kUnspaced,  ///< A letter of a script that is written without spaces, such as Chinese or Thai.
  kMark,      ///< It combines with the character before.
  kOther
};

CharacterKind kind_of(char32_t character);
char32_t lower_case(char32_t character);

/// Sets `characters` from UTF-8. A byte that is none becomes U+FFFD.
void decode(std::string_view text, std::u32string& characters);
std::string to_utf8(std::u32string_view characters);

}  // namespace priorfit
