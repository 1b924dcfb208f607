#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "base/stopwatch.h"
#include "measurements.h"
#include "model/lightgbm_text.h"
#include "model/model_parts.h"
#include "priorfit/priorfit_c.h"
#include "reference/lightgbm.h"
#include "reference/single_fit.h"

namespace priorfit::bench {
namespace {

template <typename Action>
double best_of_three(const Action& action) {
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < 3; ++run) {
    const Stopwatch clock;
    action();
    best = std::min(best, clock.seconds());
  }
  return best;
}

/// The test table as a program would hold it: numbers as numbers, categories and dates as text.
Table typed_inputs(const Workload& workload, const Model& model) {
  Table table;
  for (const Encoder::Input& input : model.parts().encoder.inputs()) {
    if (input.column.type != ColumnType::kNumber && input.column.type != ColumnType::kBoolean) {
      table.add(workload.test_table.column(input.column.name));
    } else {
      const std::span<const double> numbers = workload.test_features.column(input.first_feature);
      table.add(input.column.name, std::vector(numbers.begin(), numbers.end()));
    }
  }
  return table;
}

void require_agreement(const Predictions& ours, const Matrix& theirs) {
  double largest = 1;
  double error = 0;
  for (size_t row = 0; row < ours.rows(); ++row) {
    for (size_t k = 0; k < ours.width; ++k) {
      largest = std::max(largest, std::abs(theirs(row, k)));
      error = std::max(error, std::abs(ours[row][k] - theirs(row, k)));
    }
  }
  if (error > 1e-5 * largest) throw std::runtime_error("the two libraries' predictions differ");
}

/// Seconds per row of `predict_row(0)` to `predict_row(rows - 1)`.
template <typename PredictRow>
double time_rows(size_t rows, const PredictRow& predict_row) {
  return best_of_three([&] {
           for (size_t row = 0; row < rows; ++row) predict_row(row);
         }) /
         static_cast<double>(rows);
}

std::vector<Cell> row_major_cells(const Table& table, size_t rows) {
  std::vector<Cell> cells;
  for (size_t row = 0; row < rows; ++row) {
    for (const Column& column : table.columns()) cells.push_back(column[row]);
  }
  return cells;
}

/// Seconds per row, from raw values.
Json time_model(const Model& model, const Table& table, size_t rows) {
  const std::vector<Cell> cells = row_major_cells(table, rows);
  const size_t inputs = table.columns().size();
  std::vector<double> out(model.schema().target.outputs());
  return {{"row", time_rows(rows,
                            [&](size_t row) {
                              model.predict_row(std::span(cells).subspan(row * inputs, inputs),
                                                out);
                            })},
          {"batch", best_of_three([&] { model.predict(table, {.threads = 1}); }) /
                        static_cast<double>(table.rows())}};
}

double time_c_rows(const std::string& path, const Table& table, size_t rows) {
  priorfit_model* loaded = nullptr;
  if (priorfit_load(path.c_str(), &loaded) != PRIORFIT_OK) {
    throw std::runtime_error(priorfit_error());
  }
  const std::unique_ptr<priorfit_model, void (*)(priorfit_model*)> model(loaded, priorfit_free);
  std::deque<std::string> texts;
  std::vector<priorfit_value> values;
  for (const Cell& cell : row_major_cells(table, rows)) {
    const auto* text = std::get_if<std::string_view>(&cell);
    values.push_back(text != nullptr
                         ? priorfit_value{.text = texts.emplace_back(*text).c_str()}
                         : priorfit_value{.text = nullptr, .number = std::get<double>(cell)});
  }
  const size_t inputs = table.columns().size();
  std::vector<double> out(priorfit_get_schema(loaded)->output_count);
  return time_rows(rows, [&](size_t row) {
    if (priorfit_predict_row(loaded, &values[row * inputs], inputs, out.data(), out.size()) !=
        PRIORFIT_OK) {
      throw std::runtime_error(priorfit_error());
    }
  });
}

/// priorfit starts from raw values; LightGBM is handed encoded ones.
Json time_both(const Workload& workload, const reference::SingleFit& fit) {
  const Schema& schema = workload.data.schema;
  const Model model = make_model(schema, fit.snapshot().member, {});
  reference::LightGbm peer(lightgbm_text(fit.forest(), fit.binning(), schema.features()));
  const Table table = typed_inputs(workload, model);
  require_agreement(model.predict(table), peer.predict(workload.test_features, schema.target.task));

  const size_t rows = std::min<size_t>(table.rows(), 2000);
  Json timings = time_model(model, table, rows);
  const std::vector<double> encoded = reference::row_major(workload.test_features);
  const size_t features = workload.test_features.columns();
  peer.prepare_rows(features);
  std::vector<double> out(schema.target.outputs());
  timings["peer_row"] =
      time_rows(rows, [&](size_t row) { peer.predict_row(&encoded[row * features], out.data()); });
  timings["peer_batch"] =
      best_of_three([&] { peer.predict(encoded, features); }) / static_cast<double>(table.rows());
  return timings;
}

}  // namespace

Json time_prediction(const Json& request) {
  const Workload workload = load_workload(request.at("table"));
  const Fold all{.training = row_range(0, workload.data.rows())};
  Json timings;
  for (const Json& config : request.at("configs")) {
    timings.push_back(
        time_both(workload, reference::SingleFit(workload.data, all, to_params(config), 1)));
  }
  return timings;
}

Json time_serving(const Json& request) {
  const std::string path = request.at("model");
  const Model model = load(path);
  const Table table = typed_inputs(load_workload(request.at("table")), model);
  const size_t rows = std::min(table.rows(), request.at("rows").get<size_t>());
  Json timings = time_model(model, table, rows);
  timings["c_row"] = time_c_rows(path, table, rows);
  return timings;
}

}  // namespace priorfit::bench
