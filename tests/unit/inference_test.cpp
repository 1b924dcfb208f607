#include <fmt/format.h>

#include <cmath>

#include "base/random.h"
#include "support/support.h"
#include "table/encoder.h"
#include "table/infer_column.h"
#include "table/target.h"

namespace priorfit {
namespace {

using enum ColumnType;
using test::dataset_of;
using test::generate;
using test::rejects;
using test::text_column;

/// A column of 100 cells: `pattern` with {0} the row, {1} a unique number and {2} one of five.
Column column_like(const std::string& name, std::string_view pattern) {
  return text_column(name, generate(100, [&](size_t row) {
                       return fmt::format(fmt::runtime(pattern), row, row * 37 % 101 + 1000,
                                          row % 5 + 1);
                     }));
}

std::string_view type_of(const std::string& name, std::string_view pattern) {
  return name_of(infer_column(column_like(name, pattern), std::nullopt).type);
}

Column cycle(const std::string& name, const std::vector<std::string>& cells) {
  return text_column(name, generate(100, [&](size_t row) { return cells[row % cells.size()]; }));
}

TargetSchema target_of(const Column& column) {
  return infer_target(Table().add(column), {.target = column.name}, {});
}

TEST(InferColumn, Types) {
  EXPECT_EQ(type_of("a", "{2}"), "number");
  EXPECT_EQ(type_of("a", "${1}.50"), "number");
  EXPECT_EQ(type_of("a", "level {2}"), "category");
  EXPECT_EQ(type_of("zip", "0123{2}"), "category");
  EXPECT_EQ(type_of("account", "900719925474099{2}"), "category");
  EXPECT_EQ(type_of("a", "2026-01-0{2}"), "date");
  EXPECT_EQ(type_of("a", "the customer wrote about order {1}"), "text");
  EXPECT_EQ(infer_column(cycle("a", {"Yes", "no", "", "Y"}), std::nullopt).type, kBoolean);
  EXPECT_EQ(infer_column(cycle("a", {"N", "F", "T"}), std::nullopt).type, kCategory);
  EXPECT_EQ(infer_column(cycle("a", {"M", "F"}), std::nullopt).type, kCategory);
  EXPECT_EQ(infer_column(cycle("a", {"1.5", "NA", "?", "2"}), std::nullopt).type, kNumber);
}

TEST(InferColumn, DropsIdentifiersAndColumnsThatSayNothing) {
  EXPECT_EQ(infer_column(column_like("a", ""), std::nullopt).reason, "empty");
  EXPECT_EQ(infer_column(column_like("a", "7"), std::nullopt).reason, "constant");
  EXPECT_EQ(type_of("customerID", "{1}"), "ignored");
  EXPECT_EQ(type_of("Row number", "{1}"), "ignored");
  EXPECT_EQ(type_of("instant", "{0}"), "ignored");
  EXPECT_EQ(type_of("customerid", "{1}"), "ignored");
  EXPECT_EQ(type_of("code", "AB-{1}"), "ignored");
}

TEST(InferColumn, KeepsUniqueMeasurements) {
  for (const char* name : {"salary", "price index", "dose"}) {
    EXPECT_EQ(type_of(name, "{1}"), "number") << name;
  }
  EXPECT_EQ(type_of("id", "{1}.5"), "number");
  EXPECT_EQ(type_of("dose", "{0}"), "number");
  EXPECT_EQ(type_of("amount_paid", "{1}0"), "number");
  const auto readings =
      generate(100, [](size_t row) { return row % 3 == 0 ? "<LOD" : std::to_string(row); });
  EXPECT_EQ(infer_column(text_column("lead", readings), std::nullopt).type, kNumber);
  EXPECT_EQ(type_of("nanoseconds", "170000{1}000000000"), "number");
  EXPECT_EQ(type_of("store_id", "{2}"), "number");
  EXPECT_TRUE(infer_column(cycle("ticked", {"x", ""}), std::nullopt).used());
}

TEST(InferTarget, Tasks) {
  EXPECT_EQ(target_of(cycle("y", {"0.0", "1.0"})).task, Task::kBinary);
  EXPECT_EQ(target_of(column_like("y", "{2}")).task, Task::kMulticlass);
  EXPECT_EQ(target_of(column_like("y", "{2}.5")).task, Task::kRegression);
  EXPECT_EQ(target_of(column_like("y", "{1}")).task, Task::kRegression);
  EXPECT_EQ(target_of(text_column("y", {"3", "8", "1", "9"})).task, Task::kRegression);
}

TEST(InferTarget, KeepsEveryLabelAsSpelled) {
  using Names = std::vector<std::string>;
  EXPECT_EQ(target_of(cycle("y", {"None", "NA", "Minor", ""})).classes,
            (Names{"Minor", "NA", "None"}));
  EXPECT_EQ(target_of(cycle("y", {"Yes", "No", "Missing"})).classes,
            (Names{"Missing", "No", "Yes"}));
  EXPECT_EQ(target_of(cycle("y", {"01", "02", "10"})).classes, (Names{"01", "02", "10"}));
  EXPECT_EQ(target_of(cycle("y", {"1", "0", "NA"})).classes, (Names{"0", "1"}));
}

TEST(Dataset, SpellingIsSettledByTheWholeTableOrRefused) {
  const auto table_with = [](const std::vector<Column>& columns) {
    Table table("t.csv");
    for (const Column& column : columns) table.add(column);
    return table.add(cycle("y", {"a", "b"}));
  };
  const Table commas = table_with({cycle("a", {"1,234", "2,500"})});
  EXPECT_TRUE(
      rejects([&] { dataset_of(commas); }, "t.csv, row 1, column 'a': the mark in '1,234'"));
  EXPECT_EQ(dataset_of(commas, {.spelling = {.decimal = DecimalMark::kPoint}}).features(0, 0),
            1234);
  EXPECT_EQ(dataset_of(table_with({cycle("a", {"1,234", "2,500"}), cycle("b", {"0,5", "1"})}))
                .features(0, 0),
            1.234);
  EXPECT_EQ(dataset_of(table_with({cycle("a", {"1.234", "2.500"})})).features(0, 0), 1.234);

  EXPECT_TRUE(rejects([&] { dataset_of(table_with({cycle("d", {"03/04/1970", "05/04/1970"})})); },
                      "--date-order"));
  EXPECT_EQ(dataset_of(table_with({cycle("d", {"03/01/1970", "25/04/1970"})})).features(0, 0), 2);
}

TEST(Dataset, ThousandsWithPointsAreNotTakenForDecimals) {
  EXPECT_TRUE(rejects(
      [] { dataset_of(Table().add(cycle("a", {"870", "1.137"})).add(cycle("y", {"a", "b"}))); },
      "--decimal"));
}

TEST(Encoder, ColumnsTrainedInDifferentSpellingsKeepThem) {
  Table table;
  table.add(cycle("eu", {"25/01/1970", "02/03/1970"}))
      .add(cycle("us", {"01/25/1970", "02/03/1970"}));
  const Encoder encoder(dataset_of(table.add(cycle("y", {"a", "b"}))).schema);
  Table row;
  row.add(text_column("eu", {"02/01/1970"})).add(text_column("us", {"01/25/1970"}));
  ThreadPool pool(1);
  EXPECT_EQ(TableEncoder(encoder, {}).encode(row, pool)(0, 0), 1);
}

TEST(Dataset, LeavesOutARowOfTotals) {
  const auto values =
      generate(31, [](size_t row) { return row < 30 ? 0.5 * static_cast<double>(row) : 217.5; });
  EXPECT_EQ(dataset_of(Table().add("x", values).add("y", values)).rows(), 30);
}

TEST(Dataset, LeavesOutRowsWithoutTargetOrWeight) {
  Table table;
  table.add("x", {1, 2, 3, 4, 5})
      .add("w", {1, 1, 0, 2, 1})
      .add("y", std::vector<std::string>{"a", "", "a", "b", "a"});
  const Dataset data = dataset_of(table, {.weight = "w"});
  EXPECT_EQ(test::largest_difference(data.features.values(), std::vector<double>{1, 4, 5}), 0);
  EXPECT_EQ(data.labels.weights, (std::vector<double>{1, 2, 1}));
}

}  // namespace
}  // namespace priorfit
