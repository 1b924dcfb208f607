#include "io/text_source.h"

#include <arrow/buffer.h>
#include <arrow/util/utf8.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "io/arrow_status.h"

namespace priorfit {
namespace {

icu::LocalUConverterPointer open_converter(const char* encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding, &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  if (U_FAILURE(status) != 0) reject("unknown --encoding '{}'", printable(encoding));
  return converter;
}

/// The encoding of `block`, if it has a byte that tells any two apart.
std::optional<std::string> find_encoding(std::string_view block) {
  constexpr size_t kSampleBytes = 65'536;
  const auto* odd =
      std::ranges::find_if(block, [](char c) { return static_cast<signed char>(c) <= 0; });
  if (odd == block.end()) return std::nullopt;
  const std::string_view sample = block.substr((odd - block.begin()) / 256 * 256, kSampleBytes);
  // ICU may rank Latin-1 above valid UTF-8 on English text. A sample can end within a letter.
  if (*odd != 0 && arrow::util::ValidateUTF8(sample.substr(0, sample.find_last_of("\r\n ") + 1))) {
    return "UTF-8";
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int32_t>(sample.size()), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  const std::string name = match != nullptr ? ucsdet_getName(match, &status) : "UTF-8";
  return name == "ISO-8859-1" ? "windows-1252" : name;  // Its superset, as on the web.
}

}  // namespace

TextSource::TextSource(std::shared_ptr<arrow::io::InputStream> input, std::string source,
                       std::optional<std::string> encoding)
    : input_(std::move(input)), source_(std::move(source)), encoding_(std::move(encoding)) {
  arrow::util::InitializeUTF8();
}

bool TextSource::read(size_t bytes, std::string& text) {
  const auto buffer = check(input_->Read(static_cast<int64_t>(bytes)), source_);
  std::string_view block(*buffer);
  if (!std::exchange(started_, true)) {
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark = 0;
    const char* marked = ucnv_detectUnicodeSignature(
        block.data(), static_cast<int32_t>(block.size()), &mark, &status);
    block.remove_prefix(static_cast<size_t>(mark));
    if (marked != nullptr) encoding_ = marked;
  }
  if (!encoding_) encoding_ = find_encoding(block);
  if (encoding() == "UTF-8") {
    text.append(block);
  } else if (!block.empty()) {
    decode(block, text);
  }
  return buffer->size() > 0;
}

void TextSource::decode(std::string_view bytes, std::string& text) {
  constexpr size_t kMostGrowth = 4;
  if (from_.isNull() != 0) {
    from_ = open_converter(encoding().c_str());
    to_ = open_converter("UTF-8");
  }
  const size_t start = text.size();
  text.resize(start + kMostGrowth * (bytes.size() + kMostGrowth));
  std::array<UChar, 4096> pivot{};
  UChar* pivot_from = pivot.data();
  UChar* pivot_to = pivot.data();
  const char* from = std::to_address(bytes.begin());
  char* to = &text[start];
  UErrorCode status = U_ZERO_ERROR;
  ucnv_convertEx(to_.getAlias(), from_.getAlias(), &to, text.data() + text.size(), &from,
                 from + bytes.size(), pivot.data(), &pivot_from, &pivot_to,
                 pivot.data() + pivot.size(), 0, 0, &status);
  if (U_FAILURE(status) != 0) {
    reject("{} is not valid {}; name its encoding with --encoding", source_, printable(encoding()));
  }
  text.resize(static_cast<size_t>(to - text.data()));
}

}  // namespace priorfit
