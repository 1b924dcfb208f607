#pragma once

#include <arrow/io/interfaces.h>
#include <unicode/ucnv.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

namespace priorfit {

/// A stream of bytes as UTF-8. ICU decodes it, from the encoding of its byte-order mark, the named
/// one, or the one that ICU finds. UTF-8 passes through unchecked.
class TextSource {
 public:
  TextSource(std::shared_ptr<arrow::io::InputStream> input, std::string source,
             std::optional<std::string> encoding);

  /// Appends the text of the next `bytes` or so. False, and nothing more, at the end.
  bool read(size_t bytes, std::string& text);

  std::string encoding() const { return encoding_.value_or("UTF-8"); }

 private:
  void decode(std::string_view bytes, std::string& text);

  std::shared_ptr<arrow::io::InputStream> input_;
  std::string source_;
  std::optional<std::string> encoding_;
  bool started_ = false;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
};

}  // namespace priorfit
