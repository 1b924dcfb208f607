#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <memory>
#include <string>

#include "arrays.h"
#include "bindings.h"
#include "compare/outline.h"
#include "messages.h"
#include "options.h"
#include "search/tune/samplers.h"
#include "table/encoder.h"
#include "table/splits.h"

// What `compare` needs of the engine to fit outside contenders.
namespace priorfit::python {
namespace {

using compare::Outline;

void make_outline(Outline* made, const Table& table, const nb::dict& given) {
  const FitOptions options = to_options(OptionReader(given));
  Warnings warnings;
  Outline found = unlocked([&] { return compare::outline(table, options, warnings.sink()); });
  warnings.raise();
  std::construct_at(made, std::move(found));
}

/// The rows of another table that have a known target, and those targets.
nb::tuple label(const Outline& outline, const Table& table, const nb::dict& given) {
  Warnings warnings;
  LabelledRows found = find_labelled_rows(table, outline.data.schema.target,
                                          {.spelling = to_options(OptionReader(given)).spelling,
                                           .unknown = UnknownLabels::kLeaveOut,
                                           .warn = warnings.sink()});
  warnings.raise();
  return nb::make_tuple(to_array(std::move(found.rows)), to_array(std::move(found.labels.values)));
}

/// For each feature its values and its number of levels; for each text, its name and None.
nb::list encode(const Outline& outline, const Table& table, const nb::dict& given) {
  const Encoder encoder(outline.data.schema);
  ThreadPool alone(1);
  const Matrix features =
      TableEncoder(encoder, to_options(OptionReader(given)).spelling).encode(table, alone);
  nb::list columns;
  for (const Encoder::Input& input : encoder.inputs()) {
    if (input.column.type == ColumnType::kText) {
      columns.append(nb::make_tuple(input.column.name, nb::none()));
      continue;
    }
    for (size_t j = input.first_feature; j < input.first_feature + input.features; ++j) {
      const std::span<const double> values = features.column(j);
      columns.append(nb::make_tuple(to_array(std::vector(values.begin(), values.end())),
                                    input.column.levels.size()));
    }
  }
  return columns;
}

/// `tune`'s TPE on the unit cube. A dimension has that many unordered choices, or if none, a range.
class Tpe {
 public:
  Tpe(const std::vector<size_t>& choices, uint64_t seed)
      : space_(dimensions_of(choices)), sampler_(tpe_sampler(space_, seed)) {}

  Point ask() { return sampler_->next().value_or(Proposal()).point; }
  void tell(const Point& point, double loss) { sampler_->tell({.point = point}, loss); }

 private:
  static std::vector<Dimension> dimensions_of(const std::vector<size_t>& choices) {
    std::vector<Dimension> dimensions(choices.size());
    for (size_t j = 0; j < choices.size(); ++j) dimensions[j].choices.resize(choices[j]);
    return dimensions;
  }

  SearchSpace space_;
  std::unique_ptr<Sampler> sampler_;
};

}  // namespace

void bind_compare(nb::module_& module) {
  nb::class_<Outline>(module, "Outline")
      .def("__init__", make_outline)
      .def("label", label)
      .def("encode", encode)
      .def_prop_ro("target", [](const Outline& self) { return self.data.schema.target.name; })
      .def_prop_ro("task",
                   [](const Outline& self) { return word_for(self.data.schema.target.task); })
      .def_prop_ro("classes", [](const Outline& self) { return self.data.schema.target.classes; })
      .def_prop_ro("positive",
                   [](const Outline& self) { return self.data.schema.target.positive_class; })
      .def_prop_ro("rows", [](const Outline& self) { return self.data.table_rows; })
      .def_prop_ro("labels", [](const Outline& self) { return self.data.labels.values; })
      .def_prop_ro("groups", [](const Outline& self) { return self.data.groups; })
      .def_ro("folds", &Outline::folds)
      .def_ro("content", &Outline::content);
  nb::class_<Tpe>(module, "Tpe")
      .def(nb::init<const std::vector<size_t>&, uint64_t>())
      .def("ask", &Tpe::ask)
      .def("tell", &Tpe::tell);
}

}  // namespace priorfit::python
