#include <exception>
#include <system_error>

#include "bindings.h"
#include "messages.h"
#include "priorfit/error.h"

NB_MODULE(_core, module) {  // NOLINT: nanobind's macro
  namespace python = priorfit::python;
  const nanobind::exception<priorfit::InputError> input_error(module, "InputError",
                                                              PyExc_ValueError);
  input_error.attr("__doc__") = "Data or options that cannot be used.";
  nanobind::register_exception_translator(
      [](const std::exception_ptr& thrown, void* type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const priorfit::InputError& error) {
          PyErr_SetObject(static_cast<PyObject*>(type), python::python_message(error.what()).ptr());
        } catch (const std::system_error& error) {
          PyErr_SetObject(PyExc_OSError,
                          nanobind::make_tuple(error.code().value(), error.what()).ptr());
        }
      },
      input_error.ptr());
  module.attr("version") = PRIORFIT_VERSION;
  python::bind_table(module);
  python::bind_model(module);
  python::bind_fit(module);
  python::bind_layers(module);
  python::bind_text(module);
  python::bind_grid(module);
  python::bind_select(module);
  python::bind_compare(module);
  python::bind_statistics(module);
}
