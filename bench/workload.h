#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "priorfit/config.h"
#include "priorfit/table.h"
#include "table/dataset.h"

namespace priorfit::bench {

using Json = nlohmann::json;

/// A table's training and test rows, encoded once so that every contender gets the same numbers.
struct Workload {
  Dataset data;
  Table test_table;
  Matrix test_features;
  Labels test_labels;
};

/// From {"train", "test", "target", "task"}, or {"rows", "columns"} for a generated binary table.
Workload load_workload(const Json& table);

Params to_params(const Json& params);
Json to_json(const Params& params);

/// Has Highway use its best instruction set here, or none better than AVX2, and returns its name.
const char* choose_simd(bool at_most_avx2);

/// The default loss of the task.
double test_loss(const Workload& workload, const Matrix& predictions);

}  // namespace priorfit::bench
