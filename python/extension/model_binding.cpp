#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "arrays.h"
#include "bindings.h"
#include "messages.h"
#include "model/description.h"
#include "objects.h"
#include "options.h"
#include "priorfit/export.h"
#include "priorfit/model.h"
#include "spelling_option.h"

namespace priorfit::python {
namespace {

/// Calls `function` with the options, and without the GIL; then raises its warnings.
template <typename Function>
auto with_options(const nb::dict& given, const Function& function) {
  const OptionReader reader(given);
  Warnings warnings;
  ExplainOptions options{.predict = {.spelling = spelling_of(reader.get<std::string>("decimal"),
                                                             reader.get<std::string>("date_order")),
                                     .warn = warnings.sink(),
                                     .interval = reader.get<double>("interval")},
                         .background = reader.get<const Table*>("background").value_or(nullptr)};
  reader.read("threads", options.predict.threads);
  reader.read("samples", options.samples);
  auto result = unlocked([&] { return function(options); });
  warnings.raise();
  return result;
}

/// Or the bounds, if an interval is asked for.
Array<double> predict(const Model& model, const Table& table, const nb::dict& given) {
  Predictions made = with_options(
      given, [&](const auto& options) { return model.predict(table, options.predict); });
  return made.bounds ? to_array(std::move(*made.bounds), {table.rows(), 2})
                     : to_array(std::move(made));
}

/// The members' predictions, and their weights.
nb::tuple predict_members(const Model& model, const Table& table, const nb::dict& given) {
  MemberPredictions made = with_options(
      given, [&](const auto& options) { return model.predict_members(table, options.predict); });
  return nb::make_tuple(
      to_array(std::move(made.values), {table.rows(), made.weights.size(), made.width}),
      made.weights);
}

nb::tuple contribute(const Model& model, const Table& table, const nb::dict& given) {
  Contributions found = with_options(
      given, [&](const auto& options) { return contributions(model, table, options); });
  return nb::make_tuple(
      to_array(std::move(found.values), {table.rows(), found.columns, found.base.size()}),
      to_array(found.base));
}

std::string explain_columns(const Model& model, const Table* table, const nb::dict& given) {
  return to_line(describe(
      with_options(given, [&](const auto& options) { return explain(model, table, options); })));
}

Array<double> predict_row(const Model& model, const nb::list& values) {
  CellReader reader;
  std::vector<Cell> cells;
  cells.reserve(values.size());
  for (const nb::handle value : values) cells.push_back(reader.read(value));
  const size_t width = model.schema().target.outputs();
  Predictions predictions{.width = width, .values = std::vector<double>(width)};
  {
    const nb::gil_scoped_release unlocked;
    model.predict_row(cells, predictions.values);
  }
  return to_array(std::move(predictions));
}

}  // namespace

void bind_model(nb::module_& module) {
  nb::class_<Model>(module, "Model")
      .def("predict", predict)
      .def("predict_members", predict_members)
      .def("contributions", contribute)
      .def("explain", explain_columns, nb::arg().none(), nb::arg())
      .def("predict_row", predict_row)
      .def("inputs", &Model::inputs)
      .def("describe", [](const Model& model) { return to_line(describe(model)); })
      .def("save", &Model::save, Unlocked())
      .def("export", export_lightgbm, Unlocked())
      .def("__getstate__",
           [](const Model& model) {
             const std::string bytes = model.to_bytes();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](Model* model, const nb::bytes& bytes) {
        std::construct_at(model, load_bytes({bytes.c_str(), bytes.size()}));
      });
  module.def("load", load, Unlocked());
}

}  // namespace priorfit::python
