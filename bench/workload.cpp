#include "workload.h"

#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "base/random.h"
#include "metrics/metrics.h"
#include "priorfit/io.h"
#include "table/choices.h"
#include "table/encoder.h"

namespace priorfit::bench {
namespace {

/// Uniform features, and a noisy label of curves and interactions that fade along the columns.
Table generate(size_t rows, size_t columns, uint64_t seed) {
  Random random(seed);
  Table table;
  std::vector<double> signal(rows);
  std::vector<double> previous(rows);
  for (size_t j = 0; j < columns; ++j) {
    std::vector<double> values(rows);
    for (size_t row = 0; row < rows; ++row) {
      values[row] = 2 * random.uniform() - 1;
      signal[row] +=
          (std::sin(3 * values[row]) + 2 * values[row] * previous[row]) / std::sqrt(1 + j);
    }
    previous = values;
    table.add("x" + std::to_string(j), std::move(values));
  }
  for (double& value : signal) value = random.uniform() < 1 / (1 + std::exp(-value)) ? 1 : 0;
  table.add("y", std::move(signal));
  return table;
}

}  // namespace

Workload load_workload(const Json& table) {
  const bool generated = table.contains("rows");
  const auto part = [&](const char* name, size_t divisor) {
    return generated
               ? generate(table.at("rows").get<size_t>() / divisor, table.at("columns"), divisor)
               : read_table(table.at(name).get<std::string>());
  };
  FitOptions options{.target = table.value("target", "y")};
  if (table.contains("task")) {
    options.task = parse_choice<Task>("task", table.at("task").get<std::string>());
  }
  ThreadPool pool(available_cores());
  Workload workload{.data = make_dataset(part("train", 1), options, {}, pool),
                    .test_table = part("test", 10)};
  const Encoder encoder(workload.data.schema);
  workload.test_features = TableEncoder(encoder, {}).encode(workload.test_table, pool);
  workload.test_labels =
      find_labelled_rows(workload.test_table, workload.data.schema.target, {}).labels;
  if (workload.test_labels.size() < workload.test_table.rows()) {
    throw std::runtime_error("a test row has no target");
  }
  return workload;
}

Params to_params(const Json& params) {
  Params converted;
  for (const auto& [name, value] : params.items()) {
    if (value.is_string()) {
      converted.emplace(name, value.get<std::string>());
    } else {
      converted.emplace(name, value.is_boolean() ? ParamValue(value.get<bool>())
                                                 : ParamValue(value.get<double>()));
    }
  }
  return converted;
}

Json to_json(const Params& params) {
  Json json;
  for (const auto& [name, value] : params) {
    json[name] = std::visit([](const auto& held) { return Json(held); }, value);
  }
  return json;
}

const char* choose_simd(bool at_most_avx2) {
  const std::vector<int64_t> targets =
      hwy::SupportedAndGeneratedTargets();  // The best is the least.
  const int64_t target = *std::ranges::lower_bound(targets, at_most_avx2 ? HWY_AVX2 : 1);
  hwy::SetSupportedTargetsForTest(target);
  return hwy::TargetName(target);
}

double test_loss(const Workload& workload, const Matrix& predictions) {
  const TargetSchema& target = workload.data.schema.target;
  return default_metric(target.task)
      .loss({.target = &target, .labels = &workload.test_labels, .predictions = &predictions});
}

}  // namespace priorfit::bench
