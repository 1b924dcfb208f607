#include "table/arrow_column.h"

#include <fmt/format.h>
#include <hwy/base.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "table/cells.h"
#include "table/dates.h"

namespace priorfit {
namespace {

using Cells = decltype(Column::cells);

/// A stretch of an array.
class Slice {
 public:
  Slice(const ArrowArray& array, size_t first, size_t rows)
      : array_(&array), first_(first + static_cast<size_t>(array.offset)), rows_(rows) {}

  size_t rows() const { return rows_; }
  const char* buffer(size_t index) const {
    return static_cast<const char*>(array_->buffers[index]);
  }
  bool bit(size_t index, size_t row) const {
    return ((static_cast<uint8_t>(buffer(index)[(first_ + row) / 8]) >> ((first_ + row) % 8)) &
            1U) != 0;
  }
  bool present(size_t row) const { return buffer(0) == nullptr || bit(0, row); }
  const char* item(size_t row, size_t bytes) const { return buffer(1) + (first_ + row) * bytes; }
  template <typename T>
  T value(size_t row) const {
    T value;
    std::memcpy(&value, item(row, sizeof value), sizeof value);
    return value;
  }

  /// Columns of `make(row)` for the rows that are present.
  template <typename Make>
  Cells numbers(const Make& make) const {
    std::vector<double> values(rows_);
    for (size_t row = 0; row < rows_; ++row) {
      values[row] = present(row) ? static_cast<double>(make(row)) : kMissing;
    }
    return values;
  }
  template <typename Make>
  Cells texts(const Make& make) const {
    TextCells cells;
    cells.reserve(rows_, 0);
    for (size_t row = 0; row < rows_; ++row) {
      cells.push_back(present(row) ? std::string_view(make(row)) : "");
    }
    return cells;
  }

 private:
  const ArrowArray* array_;
  size_t first_;
  size_t rows_;
};

template <typename T>
Cells plain(const Slice& slice) {
  const auto value = [&](size_t row) { return slice.value<T>(row); };
  Cells cells = slice.numbers(value);
  if constexpr (std::is_integral_v<T>) {
    if (std::ranges::any_of(std::get<0>(cells),
                            [](double x) { return std::abs(x) >= kExactIntegers; })) {
      return slice.texts([&](size_t row) { return fmt::to_string(value(row)); });
    }
  }
  return cells;
}

template <typename Offset>
Cells strings(const Slice& slice) {
  return slice.texts([&](size_t row) {
    return std::string_view(slice.buffer(2) + slice.value<Offset>(row),
                            slice.buffer(2) + slice.value<Offset>(row + 1));
  });
}

Cells string_views(const Slice& slice) {
  struct View {
    uint32_t size, prefix, buffer, offset;
  };
  constexpr size_t kInline = 12;
  return slice.texts([&](size_t row) {
    const auto view = slice.value<View>(row);
    const char* text = view.size <= kInline ? slice.item(row, sizeof view) + sizeof view.size
                                            : slice.buffer(2 + view.buffer) + view.offset;
    return std::string_view(text, view.size);
  });
}

template <typename T>
Cells dates(const Slice& slice, double seconds_per_unit) {
  return slice.texts([&](size_t row) {
    return format_date(static_cast<double>(slice.value<T>(row)) * seconds_per_unit);
  });
}

/// `parameters` are "precision,scale" or "precision,scale,bits".
template <typename T>
Cells decimals(const Slice& slice, std::string_view parameters) {
  const int scale = std::stoi(std::string(parameters.substr(parameters.find(',') + 1)));
  return slice.texts([&](size_t row) {
    const auto digits = slice.value<T>(row);
    if (scale <= 0) return fmt::format("{}{:0<{}}", digits, "", -scale);
    std::string text = fmt::format("{:0{}}", digits, scale + (digits < 0 ? 2 : 1));
    return text.insert(text.size() - static_cast<size_t>(scale), ".");
  });
}

std::optional<Cells> temporal(const Slice& slice, std::string_view format) {
  if (format == "tdD") return dates<int32_t>(slice, 86400);
  if (format == "tdm") return dates<int64_t>(slice, 1e-3);
  const size_t unit = std::string_view("smun").find(format.at(2));
  if (unit == std::string_view::npos || format[1] == 'i') return std::nullopt;
  const double per_second = std::pow(1000, unit);
  if (format[1] == 's') {
    // Whole seconds and the fraction apart, since a double cannot hold nanoseconds since 1970.
    return slice.texts([&, whole = static_cast<int64_t>(per_second)](size_t row) {
      const auto parts = std::div(slice.value<int64_t>(row), whole);
      return format_date(static_cast<double>(parts.quot) +
                         static_cast<double>(parts.rem) / per_second);
    });
  }
  // Times of day and durations, as seconds.
  const bool narrow = format[1] == 't' && unit < 2;
  return slice.numbers([&](size_t row) {
    return static_cast<double>(narrow ? slice.value<int32_t>(row) : slice.value<int64_t>(row)) /
           per_second;
  });
}

std::optional<Cells> import_cells(const Slice& slice, std::string_view format) {
  if (format == "vu" || format == "vz") return string_views(slice);
  if (format.starts_with('t')) return temporal(slice, format);
  if (format.starts_with("d:")) {
    const std::string_view bits =
        std::ranges::count(format, ',') == 2 ? format.substr(format.rfind(',')) : ",128";
    if (bits == ",32") return decimals<int32_t>(slice, format);
    if (bits == ",64") return decimals<int64_t>(slice, format);
    if (bits == ",128") return decimals<__int128_t>(slice, format);
  }
  // clang-format off
  switch (format.size() == 1 ? format[0] : 0) {
    case 'n': return std::vector(slice.rows(), kMissing);
    case 'b': return slice.texts([&](size_t row) { return slice.bit(1, row) ? "true" : "false"; });
    case 'c': return plain<int8_t>(slice);
    case 'C': return plain<uint8_t>(slice);
    case 's': return plain<int16_t>(slice);
    case 'S': return plain<uint16_t>(slice);
    case 'i': return plain<int32_t>(slice);
    case 'I': return plain<uint32_t>(slice);
    case 'l': return plain<int64_t>(slice);
    case 'L': return plain<uint64_t>(slice);
    case 'e': return slice.numbers([&](size_t row) { return hwy::F32FromF16Mem(slice.item(row, 2)); });
    case 'f': return plain<float>(slice);
    case 'g': return plain<double>(slice);
    case 'u': case 'z': return strings<int32_t>(slice);
    case 'U': case 'Z': return strings<int64_t>(slice);
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace

std::optional<Column> import_column(const ArrowSchema& schema, const ArrowArray& array,
                                    size_t first, size_t rows) {
  const Slice slice(array, first, rows);
  std::optional<Cells> cells = import_cells(slice, schema.format);
  if (cells && schema.dictionary != nullptr) {
    const std::optional<Column> levels = import_column(
        *schema.dictionary, *array.dictionary, 0, static_cast<size_t>(array.dictionary->length));
    if (!levels) return std::nullopt;
    const auto code = [codes = std::move(std::get<0>(*cells))](size_t row) {
      return static_cast<size_t>(codes[row]);
    };
    if (const auto* text = std::get_if<TextCells>(&levels->cells)) {
      cells = slice.texts([&](size_t row) { return (*text)[code(row)]; });
    } else {
      cells = slice.numbers([&](size_t row) { return std::get<0>(levels->cells)[code(row)]; });
    }
  }
  if (!cells) return std::nullopt;
  return Column{.name = schema.name == nullptr ? "" : schema.name, .cells = std::move(*cells)};
}

}  // namespace priorfit
