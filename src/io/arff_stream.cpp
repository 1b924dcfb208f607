#include "io/arff_stream.h"

#include <algorithm>
#include <charconv>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "io/text_source.h"
#include "table/limits.h"

namespace priorfit {
namespace {

constexpr size_t kBlockBytes = size_t{2} << 20U;

struct Attribute {
  std::string name;
  bool nominal = false;
  std::string absent;  ///< What a sparse row means by leaving it out.
};

class ArffStream : public TableStream {
 public:
  ArffStream(std::shared_ptr<arrow::io::InputStream> input, const std::string& source,
             const ReadOptions& options)
      : input_(std::move(input), source, options.encoding), source_(source) {
    while (next_line()) {
      const std::string keyword = take_word(" \t");
      if (is_word(keyword, "@data") && !attributes_.empty()) return;
      if (is_word(keyword, "@attribute")) {
        read_attribute();
      } else if (!is_word(keyword, "@relation")) {
        fail(fmt::format("expected @attribute, not '{}'", printable(keyword)));
      }
    }
    reject("{} is not an ARFF file: it has no @data", source_);
  }

  std::string format() const override { return "ARFF in " + input_.encoding(); }

  std::optional<Table> next() override {
    std::vector<TextCells> cells(attributes_.size());
    std::vector<size_t> numbers;
    for (size_t bytes = 0; bytes < kBlockBytes && next_line(); bytes += cells.size()) {
      bytes += rest_.size();
      numbers.push_back(line_number_);
      rest_.starts_with('{') ? read_sparse_row(cells) : read_dense_row(cells);
    }
    if (std::exchange(started_, true) && numbers.empty()) return std::nullopt;
    Table batch(source_, std::move(numbers));
    for (size_t j = 0; j < cells.size(); ++j) {
      batch.add({.name = attributes_[j].name,
                 .cells = std::move(cells[j]),
                 .nominal = attributes_[j].nominal});
    }
    return batch;
  }

 private:
  [[noreturn]] void fail(const std::string& fault) const {
    reject("{}, row {}: {}", source_, line_number_, fault);
  }

  /// Sets `rest_` to the next line that is neither empty nor a comment.
  bool next_line() {
    for (rest_ = {}; rest_.empty() || rest_.starts_with('%'); ++line_number_) {
      size_t end = 0;
      while ((end = text_.find_first_of("\r\n", offset_)) >= text_.size() - 1 || text_.empty()) {
        text_.erase(0, std::exchange(offset_, 0));
        if (text_.size() > kMaxCellBytes) fail("the next row is longer than 64 MiB");
        if (input_.read(std::max(kBlockBytes, text_.size()), text_)) continue;
        if (trim(text_).empty()) return false;
        text_ += "\n\n";
      }
      rest_ = trim(std::string_view(text_).substr(offset_, end - offset_));
      offset_ = end + (text_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    }
    return true;
  }

  bool skip(char sign) {
    const bool found = rest_.starts_with(sign);
    if (found) rest_ = trim(rest_.substr(1));
    return found;
  }

  /// A quoted word, or one that runs up to any of `ends`. A bare question mark is a missing value.
  std::string take_word(std::string_view ends) {
    std::string word;
    size_t end = std::min(rest_.find_first_of(ends), rest_.size());
    if (rest_.starts_with('\'') || rest_.starts_with('"')) {
      for (end = 1; end < rest_.size() && rest_[end] != rest_[0]; ++end) {
        const bool escaped = rest_[end] == '\\' && end + 1 < rest_.size();
        if (escaped) ++end;
        const size_t control =
            escaped ? std::string_view("nrt").find(rest_[end]) : std::string_view::npos;
        word += control != std::string_view::npos ? "\n\r\t"[control] : rest_[end];
      }
      if (end++ == rest_.size()) fail("a quote is never closed");
    } else if (trim(rest_.substr(0, end)) != "?") {
      word = trim(rest_.substr(0, end));
    }
    rest_ = trim(rest_.substr(end));
    return word;
  }

  void read_attribute() {
    if (attributes_.size() == kMaxColumns) {
      fail("there are over 100,000 attributes, which is the limit");
    }
    Attribute& attribute = attributes_.emplace_back(take_word(" \t{"));
    attribute.nominal = skip('{');
    const std::string first = take_word(attribute.nominal ? ",}" : " \t");
    if (is_word(first, "relational") && !attribute.nominal) {
      fail("relational attributes cannot be read");
    }
    if (!is_word(first, "string") || attribute.nominal) {
      attribute.absent = attribute.nominal ? first : "0";
    }
  }

  void read_dense_row(std::vector<TextCells>& cells) {
    for (size_t j = 0; j < cells.size(); ++j) {
      if (j > 0 && !skip(',')) {
        fail(fmt::format("it has {}, but the header has {}", count_of(j, "cell"), cells.size()));
      }
      cells[j].push_back(take_word(","));
    }
    skip(',');
    if (!rest_.empty() && !rest_.starts_with('%')) {
      fail(fmt::format("it has more cells than the header's {}", cells.size()));
    }
  }

  void read_sparse_row(std::vector<TextCells>& cells) {
    skip('{');
    for (size_t next = 0; next <= cells.size(); ++next) {
      size_t index = cells.size();
      if (!rest_.starts_with('}')) {
        const std::string digits = take_word(" \t");
        const bool read =
            std::from_chars(digits.data(), std::to_address(digits.end()), index).ec == std::errc();
        if (!read || index < next || index >= cells.size()) {
          fail(fmt::format("'{}' is not the position of a later attribute", printable(digits)));
        }
      }
      for (; next < index; ++next) cells[next].push_back(attributes_[next].absent);
      if (index < cells.size()) cells[index].push_back(take_word(",}"));
      skip(',');
    }
  }

  TextSource input_;
  std::string source_;
  std::vector<Attribute> attributes_;
  std::string text_;
  size_t offset_ = 0;      ///< Of the next line in `text_`.
  std::string_view rest_;  ///< Of this one.
  size_t line_number_ = 0;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<TableStream> open_arff(std::shared_ptr<arrow::io::InputStream> input,
                                       const std::string& source, const ReadOptions& options) {
  return std::make_unique<ArffStream>(std::move(input), source, options);
}

}  // namespace priorfit
