#include "priorfit/priorfit_c.h"

#include <algorithm>
#include <array>
#include <exception>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "priorfit/model.h"
#include "table/choices.h"

/// A model, and its schema as C structures that point into it.
struct priorfit_model {  // NOLINT(readability-identifier-naming)
  explicit priorfit_model(priorfit::Model loaded) : model(std::move(loaded)) {
    const priorfit::TargetSchema& target = model.schema().target;
    for (const priorfit::ColumnSchema& column : model.schema().columns) {
      if (!column.used()) continue;
      inputs.push_back({.name = column.name.c_str(),
                        .type = word_for(column.type),
                        .level_count = column.levels.size(),
                        .levels = list(column.levels)});
    }
    schema = {.target = target.name.c_str(),
              .task = word_for(target.task),
              .input_count = inputs.size(),
              .inputs = inputs.data(),
              .output_count = target.outputs(),
              .classes = list(target.classes)};
  }

  const char* const* list(const std::vector<std::string>& strings) {
    std::vector<const char*>& pointers = lists.emplace_back(strings.size());
    std::ranges::transform(strings, pointers.begin(), &std::string::c_str);
    return pointers.empty() ? nullptr : pointers.data();
  }

  priorfit::Model model;
  std::vector<std::vector<const char*>> lists;
  std::vector<priorfit_input> inputs;
  priorfit_schema schema{};
};

namespace {

using priorfit::Cell;
using priorfit::reject;

/// Of a fixed size, so that reporting a lack of memory needs none.
thread_local std::array<char, 1024> last_error;

priorfit_status fail(priorfit_status status, std::string_view message) {
  last_error.at(message.copy(last_error.data(), last_error.size() - 1)) = '\0';
  return status;
}

template <typename Action>
priorfit_status guard(const Action& action) {
  try {
    action();
    return PRIORFIT_OK;
  } catch (const priorfit::InputError& error) {
    return fail(PRIORFIT_BAD_INPUT, error.what());
  } catch (const std::exception& error) {
    return fail(PRIORFIT_FAILED, error.what());
  }
}

template <typename T>
T* require(T* pointer, std::string_view name) {
  if (pointer == nullptr) reject("'{}' is null", name);
  return pointer;
}

template <typename T>
std::span<T> require_array(T* items, size_t count, std::string_view name) {
  return {count == 0 ? items : require(items, name), count};
}

template <typename Load>
priorfit_status load_into(priorfit_model** model, const Load& load) {
  return guard([&] {
    *require(model, "model") = nullptr;
    *model = new priorfit_model(load());
  });
}

void to_cells(std::span<const priorfit_value> values, std::vector<Cell>& cells) {
  cells.resize(values.size());
  std::ranges::transform(values, cells.begin(), [](const priorfit_value& value) {
    return value.text != nullptr ? Cell(value.text) : Cell(value.number);
  });
}

}  // namespace

const char* priorfit_error() { return last_error.data(); }

priorfit_status priorfit_load(const char* path, priorfit_model** model) {
  return load_into(model, [&] { return priorfit::load(require(path, "path")); });
}

priorfit_status priorfit_load_bytes(const void* bytes, size_t size, priorfit_model** model) {
  return load_into(model, [&] {
    return priorfit::load_bytes({static_cast<const char*>(require(bytes, "bytes")), size});
  });
}

void priorfit_free(priorfit_model* model) { delete model; }

const priorfit_schema* priorfit_get_schema(const priorfit_model* model) {
  return model == nullptr ? nullptr : &model->schema;
}

priorfit_status priorfit_predict_row(const priorfit_model* model, const priorfit_value* values,
                                     size_t value_count, double* out, size_t out_count) {
  return guard([&] {
    thread_local std::vector<Cell> cells;
    to_cells(require_array(values, value_count, "values"), cells);
    require(model, "model")->model.predict_row(cells, require_array(out, out_count, "out"));
  });
}

priorfit_status priorfit_predict_batch(const priorfit_model* model, const priorfit_value* values,
                                       size_t value_count, double* out, size_t out_count,
                                       int threads) {
  return guard([&] {
    std::vector<Cell> cells;
    to_cells(require_array(values, value_count, "values"), cells);
    require(model, "model")
        ->model.predict_rows(cells, require_array(out, out_count, "out"), threads);
  });
}

size_t priorfit_choose_class(const priorfit_model* model, const double* probabilities) {
  if (model == nullptr || probabilities == nullptr) return 0;
  const priorfit::TargetSchema& target = model->model.schema().target;
  return priorfit::choose_class({probabilities, target.outputs()}, target.class_factors);
}
