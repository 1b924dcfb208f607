#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>
#include <vector>

#include "priorfit/model.h"

namespace priorfit::python {

/// A message of the core, with its options spelled as in Python: order_by for --order-by.
nanobind::str python_message(std::string_view message);

/// Warnings, gathered without the GIL and raised later with it.
class Warnings {
 public:
  WarningSink sink() {
    return [this](const std::string& message) { messages_.push_back(message); };
  }
  void raise();

 private:
  std::vector<std::string> messages_;
};

}  // namespace priorfit::python
