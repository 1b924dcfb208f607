#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "bindings.h"
#include "messages.h"
#include "objects.h"
#include "priorfit/table.h"
#include "table/arrow_stream.h"
#include "table/cells.h"

namespace priorfit::python {
namespace {

using Numbers = nb::ndarray<const double, nb::ndim<2>, nb::device::cpu>;

void add_numbers(Table& table, const std::vector<std::string>& names, const Numbers& numbers) {
  if (names.size() != numbers.shape(1)) {
    reject("{} names for {} columns", names.size(), numbers.shape(1));
  }
  const nb::gil_scoped_release unlocked;
  const auto values = numbers.view();
  const size_t rows = numbers.shape(0);
  std::vector<std::vector<double>> columns(names.size());
  for (std::vector<double>& column : columns) column.reserve(rows);
  constexpr size_t kTileRows = 256;  // So that a row-major array is read from memory once.
  for (size_t first = 0; first < rows; first += kTileRows) {
    for (size_t j = 0; j < columns.size(); ++j) {
      for (size_t row = first; row < std::min(rows, first + kTileRows); ++row) {
        columns[j].push_back(values(row, j));
      }
    }
  }
  for (size_t j = 0; j < columns.size(); ++j) table.add(names[j], std::move(columns[j]));
}

void add_arrow(Table& table, const nb::capsule& capsule) {
  auto* stream = static_cast<ArrowArrayStream*>(capsule.data("arrow_array_stream"));
  Warnings warnings;
  {
    const nb::gil_scoped_release unlocked;
    for (Column& column :
         import_stream(*stream, table.source(), warnings.sink())->read_all().release()) {
      table.add(std::move(column));
    }
  }
  warnings.raise();
}

std::vector<std::string> names_of(const Table& table) {
  std::vector<std::string> names;
  for (const Column& column : table.columns()) names.push_back(column.name);
  return names;
}

std::vector<std::string> spell(const nb::list& objects) {
  CellReader reader;
  std::vector<std::string> texts;
  for (const nb::handle object : objects) texts.push_back(text_of(reader.read(object)));
  return texts;
}

}  // namespace

void bind_table(nb::module_& module) {
  nb::class_<Table>(module, "Table")
      .def(nb::init<std::string>())
      .def("add_arrow", add_arrow)
      .def("add_numbers", add_numbers)
      .def("add_objects",
           [](Table& table, std::string name, const nb::list& objects) {
             table.add(column_of(std::move(name), objects));
           })
      .def_prop_ro("names", names_of);
  module.def("spell", spell);
}

}  // namespace priorfit::python
