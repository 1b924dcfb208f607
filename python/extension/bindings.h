#pragma once

#include <nanobind/nanobind.h>

// Each function adds its part of priorfit._core; _core.pyi describes the whole.
namespace priorfit::python {

namespace nb = nanobind;

void bind_table(nb::module_& module);
void bind_model(nb::module_& module);
void bind_layers(nb::module_& module);
void bind_fit(nb::module_& module);
void bind_text(nb::module_& module);
void bind_grid(nb::module_& module);
void bind_select(nb::module_& module);
void bind_compare(nb::module_& module);
void bind_statistics(nb::module_& module);

}  // namespace priorfit::python
