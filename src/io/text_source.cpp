#include "io/text_source.h"

#include <arrow/buffer.h>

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

}  // namespace

TextSource::TextSource(std::shared_ptr<arrow::io::InputStream> input, std::string source,
                       std::optional<std::string> encoding)
    : input_(std::move(input)), source_(std::move(source)), encoding_(std::move(encoding)) {}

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
    if (encoding_) {
      from_ = open_converter(encoding_->c_str());
      to_ = open_converter("UTF-8");
    }
  }
  if (from_.isNull() != 0) {
    text.append(block);
  } else if (!block.empty()) {
    decode(block, text);
  }
  return buffer->size() > 0;
}

void TextSource::decode(std::string_view bytes, std::string& text) {
  constexpr size_t kMostGrowth = 4;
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
    reject("{} is not valid {}", source_, printable(encoding_.value_or("")));
  }
  text.resize(static_cast<size_t>(to - text.data()));
}

}  // namespace priorfit
