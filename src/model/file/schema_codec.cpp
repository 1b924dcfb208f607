#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "model/file/codecs.h"

namespace priorfit {
namespace {

template <typename Enum>
flatbuffers::Optional<uint8_t> write_choice(std::optional<Enum> choice) {
  if (!choice) return flatbuffers::nullopt;
  return static_cast<uint8_t>(*choice);
}

Offset<fb::Spelling> write_spelling(Builder& builder, const Spelling& spelling) {
  return fb::CreateSpelling(builder, write_choice(spelling.decimal),
                            write_choice(spelling.date_order));
}

Spelling read_spelling(const fb::Spelling& stored) {
  Spelling spelling;
  if (const auto mark = stored.decimal()) spelling.decimal = read_enum(*mark, DecimalMark::kComma);
  if (const auto order = stored.date_order()) {
    spelling.date_order = read_enum(*order, DateOrder::kDayFirst);
  }
  return spelling;
}

void read_profile(const fb::Column& stored, ColumnSchema& column) {
  column.quantiles = read_vector(stored.quantiles());
  const auto is_code = [&](double value) {
    return std::isnan(value) || (value >= 0 && value < static_cast<double>(column.levels.size()));
  };
  require_intact(
      column.type != ColumnType::kCategory || std::ranges::all_of(column.quantiles, is_code),
      "a category's quantile is no level");
  const std::vector<double> range = read_vector(stored.range());
  if (range.size() == 2 && column.type != ColumnType::kCategory) {
    column.range = {range[0], range[1]};
  }
}

ColumnSchema read_column(const fb::Column& stored) {
  ColumnSchema column{.name = stored.name()->str(),
                      .type = read_enum(stored.type(), ColumnType::kIgnored),
                      .reason = stored.reason()->str(),
                      .spelling = read_spelling(*stored.spelling()),
                      .levels = read_strings(stored.levels()),
                      .summaries = stored.summaries()};
  constexpr size_t kMostSummaries = 1024;
  require_intact(column.summaries <= (column.type == ColumnType::kText ? kMostSummaries : 0),
                 "a column's summaries do not suit its type");
  for (const uint8_t part : *stored.date_parts()) {
    column.date_parts.push_back(read_enum(part, DatePart::kHour));
  }
  require_intact(column.date_parts.empty() != (column.type == ColumnType::kDate),
                 "a column's date parts do not suit its type");
  read_profile(stored, column);
  return column;
}

TargetSchema read_target(const fb::Target& stored) {
  TargetSchema target{.name = stored.name()->str(),
                      .task = read_enum(stored.task(), Task::kRegression),
                      .reason = stored.reason()->str(),
                      .spelling = read_spelling(*stored.spelling()),
                      .classes = read_strings(stored.classes()),
                      .positive_class = stored.positive_class(),
                      .label_type = read_enum(stored.label_type(), LabelType::kBoolean),
                      .class_factors = read_vector(stored.class_factors())};
  const size_t classes = target.classes.size();
  const bool suits = target.task == Task::kMulticlass
                         ? classes >= 2
                         : classes == (target.task == Task::kBinary ? 2U : 0U);
  require_intact(suits && target.positive_class < target.outputs() &&
                     (target.class_factors.empty() || target.class_factors.size() == classes),
                 "the classes do not suit the task");
  return target;
}

}  // namespace

Offset<List<fb::Column>> write_columns(Builder& builder, const std::vector<ColumnSchema>& columns) {
  return write_list(builder, columns, [&](const ColumnSchema& column) {
    const auto name = builder.CreateString(column.name);
    const auto reason = builder.CreateSharedString(column.reason);
    const auto spelling = write_spelling(builder, column.spelling);
    const auto levels = builder.CreateVectorOfStrings(column.levels);
    const auto parts =
        builder.CreateVectorScalarCast<uint8_t>(column.date_parts.data(), column.date_parts.size());
    const auto quantiles = builder.CreateVector(column.quantiles);
    const auto range =
        column.range ? builder.CreateVector({column.range->first, column.range->second}) : 0;
    return fb::CreateColumn(builder, name, static_cast<uint8_t>(column.type), reason, spelling,
                            levels, parts, static_cast<uint32_t>(column.summaries), quantiles,
                            range);
  });
}

Offset<fb::Target> write_target(Builder& builder, const TargetSchema& target) {
  const auto name = builder.CreateString(target.name);
  const auto reason = builder.CreateString(target.reason);
  const auto spelling = write_spelling(builder, target.spelling);
  const auto classes = builder.CreateVectorOfStrings(target.classes);
  const auto factors =
      target.class_factors.empty() ? 0 : builder.CreateVector(target.class_factors);
  return fb::CreateTarget(builder, name, static_cast<uint8_t>(target.task), reason, spelling,
                          classes, static_cast<uint32_t>(target.positive_class),
                          static_cast<uint8_t>(target.label_type), factors);
}

Schema read_schema(const fb::Manifest& manifest) {
  Schema schema{.target = read_target(*manifest.target())};
  for (const fb::Column* column : *manifest.columns()) {
    schema.columns.push_back(read_column(*column));
  }
  return schema;
}

}  // namespace priorfit
