#include "table/encoder.h"

#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "table/cells.h"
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

void add_text(const Cell& cell, TextCells& texts) {
  const auto* text = std::get_if<std::string_view>(&cell);
  texts.push_back(text != nullptr ? *text : std::string_view(text_of(cell)));
}

}  // namespace

Encoder::Encoder(const Schema& schema) {
  for (const ColumnSchema& column : schema.columns) {
    if (!column.used()) continue;
    if (column.type == ColumnType::kText) text_inputs_.push_back(inputs_.size());
    inputs_.push_back(
        {.column = column, .first_feature = features_, .levels = LevelIndex(column.levels)});
    const bool derived = column.type == ColumnType::kDate || column.type == ColumnType::kText;
    features_ += derived ? column.date_parts.size() + column.summaries : 1;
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

TextCells Encoder::texts_of(const Table& table) const {
  std::vector<const Column*> columns;
  columns.reserve(text_inputs_.size());
  for (const size_t input : text_inputs_) {
    columns.push_back(&table.column(inputs_[input].column.name));
  }
  TextCells texts;
  for (size_t row = 0; !columns.empty() && row < table.rows(); ++row) {
    for (const Column* column : columns) add_text((*column)[row], texts);
  }
  return texts;
}

TableEncoder::TableEncoder(const Encoder& encoder, const Spelling& hints)
    : encoder_(&encoder), hints_(hints) {
  for (const Encoder::Input& input : encoder.inputs()) {
    states_.push_back({.spelling = input.column.spelling});
  }
}

Matrix TableEncoder::encode(const Table& batch, ThreadPool& pool) {
  std::vector<SpelledColumn> columns;
  for (size_t i = 0; i < states_.size(); ++i) {
    const ColumnSchema& schema = encoder_->inputs()[i].column;
    columns.push_back({.column = &batch.column(schema.name),
                       .type = schema.type,
                       .spelling = &states_[i].spelling});
  }
  settle_spellings(batch, columns, hints_);
  Matrix features(batch.rows(), encoder_->features());
  pool.for_each(columns.size(),
                [&](size_t i) { encode_column(batch, i, *columns[i].column, features); });
  rows_ += batch.rows();
  return features;
}

void TableEncoder::encode_column(const Table& batch, size_t input, const Column& column,
                                 Matrix& features) {
  const Encoder::Input& codec = encoder_->inputs()[input];
  if (codec.column.type == ColumnType::kText) return;
  ColumnState& state = states_[input];
  double* out = features.column(codec.first_feature).data();
  for (size_t row = 0; row < features.rows(); ++row) {
    if (encode_cell(codec, column[row], state.spelling, out + row, features.rows())) continue;
    if (state.unusable++ > 0) continue;
    state.first_unusable =
        fmt::format("{}: '{}'", batch.place(row, column.name), printable(text_of(column[row])));
  }
}

void TableEncoder::report(const WarningSink& warn) const {
  for (size_t i = 0; i < states_.size() && warn; ++i) {
    const ColumnState& state = states_[i];
    const ColumnType type = encoder_->inputs()[i].column.type;
    const bool category = type == ColumnType::kCategory;
    if (state.unusable <= (category ? rows_ / 5 : 0)) continue;
    warn(fmt::format("{} is not a {}{}; {} taken as missing", state.first_unusable,
                     category ? "known " : "", name_of(type),
                     count_of(state.unusable, "such cell is", "such cells are")));
  }
}

}  // namespace priorfit
