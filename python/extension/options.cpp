#include "options.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/variant.h>

#include <variant>

#include "objects.h"
#include "spelling_option.h"
#include "table/cells.h"

namespace priorfit::python {

Params to_params(const std::optional<nb::dict>& given) {
  Params params;
  CellReader reader;
  // As text, so that NumPy's scalars and Python's are checked alike. A list is of layers.
  for (const auto [name, value] : given.value_or(nb::dict())) {
    const bool is_list = nb::isinstance<nb::list>(value) || nb::isinstance<nb::tuple>(value);
    const nb::object item = is_list ? nb::str(" ").attr("join")(value) : nb::borrow(value);
    params.emplace(nb::str(name).c_str(), text_of(reader.read(item)));
  }
  return params;
}

FitOptions to_options(const OptionReader& given) {
  FitOptions options{.task = given.choice<Task>("task"),
                     .spelling = spelling_of(given.get<std::string>("decimal"),
                                             given.get<std::string>("date_order")),
                     .positive = given.get<std::string>("positive"),
                     .metric = given.get<std::string>("metric"),
                     .label_type = given.choice<LabelType>("label_type"),
                     .params = to_params(given.get<nb::dict>("params")),
                     .k = given.get<size_t>("k"),
                     .folds = given.get<size_t>("folds"),
                     .validation = given.get<const Table*>("validation").value_or(nullptr),
                     .group = given.get<std::string>("group"),
                     .order_by = given.get<std::string>("order_by"),
                     .weight = given.get<std::string>("weight")};
  given.read("target", options.target);
  given.read("model", options.model);
  given.read("experts", options.experts);
  given.read("refit", options.refit);
  given.read("threads", options.threads);
  given.read("seed", options.seed);
  given.read("classify", options.classify);
  // A quantity is a number, or text with a unit.
  const auto quantity = [&](const char* name) -> std::optional<std::string> {
    const auto value = given.get<std::variant<double, std::string>>(name);
    if (!value) return std::nullopt;
    return std::visit([](const auto& held) { return fmt::format("{}", held); }, *value);
  };
  if (const auto text = quantity("memory")) options.memory = parse_size(*text);
  if (const auto text = quantity("max_size")) options.max_size = parse_max_size(*text);
  if (const auto text = quantity("max_latency")) {
    options.max_latency = parse_duration(*text, "--max-latency");
  }
  if (const auto path = given.get<std::filesystem::path>("from_model")) options.from = load(*path);
  options.rule = given.choice<Rule>("rule").value_or(options.rule);
  if (const auto time = given.get<std::variant<double, std::string>>("time")) {
    const auto* text = std::get_if<std::string>(&*time);
    options.time = text != nullptr ? parse_duration(*text) : std::get<double>(*time);
  }
  if (const auto path = given.get<std::filesystem::path>("portfolio")) {
    options.portfolio = read_portfolio(*path);
  }
  if (const auto types = given.get<std::map<std::string, std::string>>("types")) {
    for (const auto& [column, type] : *types) {
      options.types[column] = parse_choice<ColumnType>("types", type);
    }
  }
  return options;
}

}  // namespace priorfit::python
