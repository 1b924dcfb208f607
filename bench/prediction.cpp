#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <stdexcept>
#include <vector>

#include "base/stopwatch.h"
#include "measurements.h"
#include "model/lightgbm_text.h"
#include "model/model_parts.h"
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
    if (input.column.type == ColumnType::kCategory || input.column.type == ColumnType::kDate) {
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

/// Seconds per row. priorfit starts from raw values; LightGBM is handed encoded ones.
Json time_both(const Workload& workload, const reference::SingleFit& fit) {
  const Schema& schema = workload.data.schema;
  const Model model = make_model(schema, fit.snapshot().member, {});
  reference::LightGbm peer(lightgbm_text(fit.forest(), fit.binning(), schema.features()));
  const Table table = typed_inputs(workload, model);
  require_agreement(model.predict(table), peer.predict(workload.test_features, schema.target.task));

  const size_t rows = std::min<size_t>(table.rows(), 2000);
  const size_t inputs = table.columns().size();
  std::vector<Cell> cells;
  for (size_t row = 0; row < rows; ++row) {
    for (const Column& column : table.columns()) cells.push_back(column[row]);
  }
  const std::vector<double> encoded = reference::row_major(workload.test_features);
  const size_t features = workload.test_features.columns();
  peer.prepare_rows(features);
  std::vector<double> out(schema.target.outputs());
  const auto per_row = [&](const auto& predict_row) {
    return best_of_three([&] {
             for (size_t row = 0; row < rows; ++row) predict_row(row);
           }) /
           static_cast<double>(rows);
  };
  const auto batch = static_cast<double>(table.rows());
  return {{"row", per_row([&](size_t row) {
             model.predict_row(std::span(cells).subspan(row * inputs, inputs), out);
           })},
          {"peer_row",
           per_row([&](size_t row) { peer.predict_row(&encoded[row * features], out.data()); })},
          {"batch", best_of_three([&] { model.predict(table, {.threads = 1}); }) / batch},
          {"peer_batch", best_of_three([&] { peer.predict(encoded, features); }) / batch}};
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

}  // namespace priorfit::bench
