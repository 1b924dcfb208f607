#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <vector>

#include "priorfit/table.h"

namespace priorfit::python {

/// Reads Python objects as cells: numbers as numbers, None and pandas' NA as missing, and anything
/// else as its `str`. It keeps those strings alive; the caller keeps the objects.
class CellReader {
 public:
  Cell read(nanobind::handle object);

 private:
  Cell read_other(nanobind::handle object);

  std::vector<nanobind::object> strings_;
};

/// Numbers if every object is one or is missing, else text.
Column column_of(std::string name, const nanobind::list& objects);

}  // namespace priorfit::python
