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
#include "priorfit/export.h"
#include "priorfit/model.h"
#include "spelling_option.h"

namespace priorfit::python {
namespace {

using python::to_array;

Array<double> to_array(Predictions predictions) {
  const size_t rows = predictions.values.size() / predictions.width;
  return to_array(std::move(predictions.values), {rows, predictions.width});
}

/// The members' weights, and their predictions side by side.
std::pair<std::vector<double>, Array<double>> to_array(MemberPredictions members) {
  const size_t width = members.weights.size() * members.width;
  const size_t rows = members.values.size() / width;
  return {members.weights, to_array(std::move(members.values), {rows, width})};
}

template <typename Result, Result (Model::*kMethod)(const Table&, const PredictOptions&) const>
auto predict(const Model& model, const Table& table, std::optional<int> threads,
             const std::optional<std::string>& decimal,
             const std::optional<std::string>& date_order) {
  Warnings warnings;
  PredictOptions options{.spelling = spelling_of(decimal, date_order), .warn = warnings.sink()};
  if (threads) options.threads = *threads;
  Result result;
  {
    const nb::gil_scoped_release unlocked;
    result = (model.*kMethod)(table, options);
  }
  warnings.raise();
  return to_array(std::move(result));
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
      .def("predict", predict<Predictions, &Model::predict>, nb::arg(), nb::arg().none(),
           nb::arg().none(), nb::arg().none())
      .def("predict_members", predict<MemberPredictions, &Model::predict_members>, nb::arg(),
           nb::arg().none(), nb::arg().none(), nb::arg().none())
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
