#include "table/encoder.h"

#include <cmath>

#include <algorithm>
#include "base/error.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/column_profile.h"
#include "table/dates.h"
#include "table/numbers.h"
#include "table/spelling.h"

namespace priorfit {
namespace {

/// Writes a cell's features to `out[0]`, `out[stride]` and so on. False if it was of no use.
bool convert_cell(const Encoder::Input& input, const Cell& cell, const Spelling& spelling,
                  double* out, size_t stride) {
  const ColumnSchema& column = input.column;
  if (column.type == ColumnType::kCategory) {
    const std::optional<uint32_t> code = input.levels.find(cell);
    *out = code ? *code : kMissing;
    return code || is_missing(cell);
  }
  const std::optional<double> read = read_value(cell, column.type, spelling);
  const double value = read.value_or(kMissing);
  if (column.type != ColumnType::kDate) *out = value;
  for (const DatePart part : column.date_parts) {
    *out = std::isnan(value) ? kMissing : date_part(value, part);
    out += stride;
  }
  return read.has_value();
}

/// As `convert_cell`, but inlined for the commonest cell: a plain number.
inline bool encode_cell(const Encoder::Input& input, const Cell& cell, const Spelling& spelling,
                        double* out, size_t stride) {
  if (input.column.type == ColumnType::kNumber) {
    const auto* text = std::get_if<std::string_view>(&cell);
    if (text == nullptr || spelling.decimal != DecimalMark::kComma) {
      *out = text == nullptr ? std::get<double>(cell) : parse_plain(*text);
      if (std::isfinite(*out)) return true;
    }
  }
  return convert_cell(input, cell, spelling, out, stride);
}

size_t count_rows(const Table& table, std::span<const size_t> rows) {
  return rows.empty() ? table.rows() : rows.size();
}

/// The training range, with half its width again on each side.
std::pair<double, double> plausible_range(const ColumnSchema& column) {
  const auto [low, high] = column.range.value_or(std::pair(kMissing, kMissing));
  return {low - (high - low) / 2, high + (high - low) / 2};
}

/// Whether over half of the rows lack a value beyond the share that did in training.
bool is_surprisingly_empty(const ColumnSchema& column, size_t missing, size_t rows) {
  constexpr size_t kLeastRows = 5;
  const size_t usual =
      std::ranges::count_if(column.quantiles, [](double value) { return std::isnan(value); });
  return rows >= kLeastRows &&
         2 * missing * column.quantiles.size() > rows * (2 * usual + column.quantiles.size());
}

void add_text(const Cell& cell, TextCells& texts) {
  const auto* text = std::get_if<std::string_view>(&cell);
  texts.push_back(text != nullptr ? *text : std::string_view(text_of(cell)));
}

}  // namespace

Encoder::Encoder(const Schema& schema) {
  for (const ColumnSchema& column : schema.columns) {
    if (!column.used()) continue;
    if (column.type == ColumnType::kText) text_inputs_.push_back(inputs_.size());
    const bool derived = column.type == ColumnType::kDate || column.type == ColumnType::kText;
    inputs_.push_back({.column = column,
                       .first_feature = features_,
                       .features = derived ? column.date_parts.size() + column.summaries : 1,
                       .levels = LevelIndex(column.levels)});
    features_ += inputs_.back().features;
  }
}

void Encoder::encode_row(std::span<const Cell> cells, Matrix& features, size_t row) const {
  for (size_t i = 0; i < cells.size(); ++i) {
    const ColumnSchema& column = inputs_[i].column;
    if (column.type == ColumnType::kText) continue;
    double* out = &features(row, inputs_[i].first_feature);
    if (!encode_cell(inputs_[i], cells[i], column.spelling, out, features.rows()) &&
        column.type != ColumnType::kCategory) {
      reject("column '{}': cannot read '{}' as a {}", printable(column.name),
             printable(text_of(cells[i])), name_of(column.type));
    }
  }
}

void Encoder::add_texts(std::span<const Cell> cells, TextCells& texts) const {
  for (const size_t input : text_inputs_) add_text(cells[input], texts);
}

TextCells Encoder::texts_of(const Table& table, std::span<const size_t> rows) const {
  std::vector<const Column*> columns;
  columns.reserve(text_inputs_.size());
  for (const size_t input : text_inputs_) {
    columns.push_back(&table.column(inputs_[input].column.name));
  }
  TextCells texts;
  for (size_t i = 0; !columns.empty() && i < count_rows(table, rows); ++i) {
    for (const Column* column : columns) add_text((*column)[rows.empty() ? i : rows[i]], texts);
  }
  return texts;
}

TableEncoder::TableEncoder(const Encoder& encoder, const Spelling& hints)
    : encoder_(&encoder), hints_(hints) {
  for (const Encoder::Input& input : encoder.inputs()) {
    states_.push_back({.spelling = input.column.spelling});
  }
}

Matrix TableEncoder::encode(const Table& batch, ThreadPool& pool, std::span<const size_t> rows,
                            const std::function<void(const Column&)>& done) {
  std::vector<SpelledColumn> columns;
  for (size_t i = 0; i < states_.size(); ++i) {
    const ColumnSchema& schema = encoder_->inputs()[i].column;
    columns.push_back({.column = &batch.column(schema.name),
                       .type = schema.type,
                       .spelling = &states_[i].spelling});
  }
  settle_spellings(batch, columns, hints_);
  Matrix features = Matrix::unset(count_rows(batch, rows), encoder_->features());
  pool.for_each(columns.size(), [&](size_t i) {
    encode_column(batch, rows, i, *columns[i].column, features);
    if (done) done(*columns[i].column);
  });
  rows_ += features.rows();
  return features;
}

void TableEncoder::OddCells::add(const Table& batch, size_t row, const Column& column) {
  if (count++ > 0) return;
  first = fmt::format("{}: '{}'", batch.place(row, column.name), printable(text_of(column[row])));
}

void TableEncoder::encode_column(const Table& batch, std::span<const size_t> rows, size_t input,
                                 const Column& column, Matrix& features) {
  const Encoder::Input& codec = encoder_->inputs()[input];
  const std::span<double> out = features.values().subspan(codec.first_feature * features.rows(),
                                                          codec.features * features.rows());
  if (codec.column.type == ColumnType::kText) {
    std::ranges::fill(out, 0);
    return;
  }
  ColumnState& state = states_[input];
  const auto [low, high] = plausible_range(codec.column);
  for (size_t i = 0; i < features.rows(); ++i) {
    const size_t row = rows.empty() ? i : rows[i];
    if (!encode_cell(codec, column[row], state.spelling, &out[i], features.rows())) {
      state.unusable.add(batch, row, column);
    } else if (out[i] < low || out[i] > high) {
      state.far_out.add(batch, row, column);
    } else if (std::isnan(out[i])) {
      ++state.missing;
    }
  }
}

void TableEncoder::report(const WarningSink& warn) const {
  for (size_t i = 0; i < states_.size() && warn; ++i) {
    const auto& [spelling, unusable, far_out, missing] = states_[i];
    const ColumnSchema& column = encoder_->inputs()[i].column;
    const bool category = column.type == ColumnType::kCategory;
    if (unusable.count > (category ? rows_ / 5 : 0)) {
      warn(fmt::format("{} is not a {}{}; {} taken as missing", unusable.first,
                       category ? "known " : "", name_of(column.type),
                       count_of(unusable.count, "such cell is", "such cells are")));
    }
    if (is_surprisingly_empty(column, missing, rows_)) {
      warn(fmt::format("column '{}' is missing in {} of {}, far more often than in training",
                       printable(column.name), missing, count_of(rows_, "row")));
    }
    if (far_out.count > rows_ / 20 && column.range) {
      warn(fmt::format("{} is far outside the training range of {} to {}; {} in {}", far_out.first,
                       spell_feature(column, column.range->first),
                       spell_feature(column, column.range->second),
                       count_of(far_out.count, "such cell"), count_of(rows_, "row")));
    }
  }
}

}  // namespace priorfit
