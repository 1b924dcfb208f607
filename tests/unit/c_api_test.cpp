#include <priorfit/priorfit_c.h>

#include <fmt/format.h>
#include <cstring>
#include <memory>
#include <thread>

#include "support/support.h"

namespace priorfit {
namespace {

using test::generate;
using test::random_table;

class CApi : public testing::Test {
 protected:
  CApi() {
    const std::string bytes = fitted.to_bytes();
    priorfit_model* loaded = nullptr;
    EXPECT_EQ(priorfit_load_bytes(bytes.data(), bytes.size(), &loaded), PRIORFIT_OK);
    model.reset(loaded);
    texts.reserve(table.rows() * kInputs);
    for (size_t row = 0; row < table.rows(); ++row) {
      for (const Column& column : table.columns().first(kInputs)) {
        const Cell cell = column[row];
        const double* number = std::get_if<double>(&cell);
        values.push_back(
            number != nullptr
                ? priorfit_value{.text = nullptr, .number = *number}
                : priorfit_value{.text =
                                     texts.emplace_back(std::get<std::string_view>(cell)).c_str()});
      }
    }
  }

  static constexpr size_t kInputs = 7;
  static constexpr size_t kClasses = 3;
  const Table table = random_table({.task = Task::kMulticlass, .rows = 2500});
  const Model fitted =
      fit(table, {.target = "y", .params = {{"num_iterations", 10.0}}, .folds = 2});
  std::unique_ptr<priorfit_model, void (*)(priorfit_model*)> model{nullptr, priorfit_free};
  std::vector<std::string> texts;
  std::vector<priorfit_value> values;
};

TEST_F(CApi, GivesTheSchema) {
  const priorfit_schema& schema = *priorfit_get_schema(model.get());
  EXPECT_STREQ(schema.target, "y");
  EXPECT_STREQ(schema.task, "multiclass");
  ASSERT_EQ(schema.input_count, kInputs);
  ASSERT_EQ(schema.output_count, kClasses);
  EXPECT_STREQ(schema.classes[2], "mid");
  EXPECT_STREQ(schema.inputs[0].type, "number");
  EXPECT_STREQ(schema.inputs[5].name, "c3");
  ASSERT_EQ(schema.inputs[5].level_count, 3);
  EXPECT_STREQ(schema.inputs[5].levels[2], "v2");
}

TEST(CApiOfText, PredictsFromARawString) {
  Table table("reviews");
  table.add(test::text_column("text", generate(60, [](size_t row) {
                                return fmt::format("{} film, take {}",
                                                   row % 2 == 0 ? "dull" : "fine", row);
                              })));
  table.add(test::text_column(
      "y", generate(60, [](size_t row) { return std::string(row % 2 == 0 ? "bad" : "good"); })));
  const std::string bytes = fit(table, {.target = "y", .model = "text-simple", .k = 1}).to_bytes();
  priorfit_model* model = nullptr;
  ASSERT_EQ(priorfit_load_bytes(bytes.data(), bytes.size(), &model), PRIORFIT_OK);
  const priorfit_value review{.text = "A FINE one"};
  std::array<double, 2> probabilities{};
  EXPECT_EQ(priorfit_predict_row(model, &review, 1, probabilities.data(), 2), PRIORFIT_OK);
  EXPECT_GT(probabilities[1], 0.6);
  priorfit_free(model);
}

TEST_F(CApi, ChoosesTheClass) {
  const std::array probabilities{0.2, 0.5, 0.3};
  EXPECT_EQ(priorfit_choose_class(model.get(), probabilities.data()), 1);
  EXPECT_EQ(priorfit_choose_class(model.get(), nullptr), 0);
}

TEST_F(CApi, ManyThreadsPredictAsTheCppApiDoes) {
  const std::vector<double> expected = fitted.predict(table).values;
  const auto predict = [&] {
    std::vector<double> batch(expected.size());
    EXPECT_EQ(priorfit_predict_batch(model.get(), values.data(), values.size(), batch.data(),
                                     batch.size(), 2),
              PRIORFIT_OK);
    EXPECT_EQ(batch, expected);
    std::vector<double> rows(expected.size());
    for (size_t row = 0; row < table.rows(); ++row) {
      priorfit_predict_row(model.get(), &values[row * kInputs], kInputs, &rows[row * kClasses],
                           kClasses);
    }
    EXPECT_EQ(rows, expected);
  };
  const auto threads = generate(4, [&](size_t) { return std::jthread(predict); });
}

TEST_F(CApi, MisuseIsAnErrorWithAMessageOfThisThreadsOwn) {
  const auto fails = [](priorfit_status status, const char* part) {
    return status == PRIORFIT_BAD_INPUT && std::strstr(priorfit_error(), part) != nullptr;
  };
  std::vector<double> out(table.rows() * kClasses);
  priorfit_model* other = model.get();
  EXPECT_TRUE(fails(priorfit_load("absent.pfit", &other), "cannot read absent.pfit"));
  EXPECT_EQ(other, nullptr);
  EXPECT_TRUE(fails(priorfit_load(nullptr, &other), "'path' is null"));
  EXPECT_TRUE(fails(priorfit_load("absent.pfit", nullptr), "'model' is null"));
  EXPECT_TRUE(fails(priorfit_load_bytes("junk", 4, &other), "not a priorfit model"));
  EXPECT_TRUE(fails(priorfit_predict_row(nullptr, values.data(), kInputs, out.data(), kClasses),
                    "'model' is null"));
  EXPECT_TRUE(fails(priorfit_predict_row(model.get(), nullptr, kInputs, out.data(), kClasses),
                    "'values' is null"));
  EXPECT_TRUE(fails(priorfit_predict_row(model.get(), values.data(), kInputs, out.data(), 1),
                    "7 values in and 3 out"));
  EXPECT_TRUE(fails(priorfit_predict_batch(model.get(), values.data(), 8, out.data(), kClasses, 1),
                    "7 values in"));
  values[2000 * kInputs].text = "lots";
  EXPECT_TRUE(fails(
      priorfit_predict_batch(model.get(), values.data(), values.size(), out.data(), out.size(), 2),
      "row 2001, column 'x0': cannot read 'lots'"));
  const std::jthread fresh([] { EXPECT_STREQ(priorfit_error(), ""); });
  EXPECT_EQ(priorfit_get_schema(nullptr), nullptr);
}

}  // namespace
}  // namespace priorfit
