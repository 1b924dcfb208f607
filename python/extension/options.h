#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <optional>
#include <string>
#include <utility>

#include "base/error.h"
#include "priorfit/fit.h"
#include "table/choices.h"

namespace priorfit::python {

namespace nb = nanobind;

/// Python's options by name. One that is absent or None keeps the core's default.
class OptionReader {
 public:
  explicit OptionReader(nb::dict options) : options_(std::move(options)) {}

  template <typename T>
  std::optional<T> get(const char* name) const {
    const nb::object value = options_.get(name, nb::none());
    if (value.is_none()) return std::nullopt;
    T converted{};
    if (!nb::try_cast(value, converted)) reject("{} cannot be {}", name, nb::repr(value).c_str());
    return converted;
  }

  template <typename T>
  void read(const char* name, T& option) const {
    option = get<T>(name).value_or(option);
  }

  template <typename Choice>
  std::optional<Choice> choice(const char* name) const {
    const std::optional<std::string> word = get<std::string>(name);
    return word ? std::optional(parse_choice<Choice>(name, *word)) : std::nullopt;
  }

 private:
  nb::dict options_;
};

Params to_params(const std::optional<nb::dict>& given);
FitOptions to_options(const OptionReader& given);

}  // namespace priorfit::python
