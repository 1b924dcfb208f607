#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

#include "base/error.h"
#include "bindings.h"
#include "messages.h"
#include "model/description.h"
#include "objects.h"
#include "priorfit/tune.h"
#include "spelling_option.h"
#include "table/cells.h"
#include "table/choices.h"

namespace priorfit::python {
namespace {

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
  given.read("refit", options.refit);
  given.read("threads", options.threads);
  given.read("seed", options.seed);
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

std::optional<TuneOptions> to_tuning(const OptionReader& given) {
  const std::optional<nb::dict> asked = given.get<nb::dict>("tuning");
  if (!asked) return std::nullopt;
  const OptionReader reader(*asked);
  TuneOptions tuning{.trials = reader.get<size_t>("trials"),
                     .fidelity = reader.choice<Fidelity>("fidelity")};
  tuning.method = reader.choice<Method>("method").value_or(tuning.method);
  reader.read("search", tuning.search);
  reader.read("run", tuning.run);
  return tuning;
}

/// One fit or search, run by one Python thread while another watches it.
class Fit {
 public:
  explicit Fit(const nb::dict& options)
      : options_(to_options(OptionReader(options))), tuning_(to_tuning(OptionReader(options))) {}

  Model run(const Table& table) {
    const auto record = [this](const Progress& progress) {
      const std::scoped_lock lock(mutex_);
      progress_ = progress;
    };
    const FitHooks hooks{.on_progress = record, .warn = warnings_.sink(), .stop = &stop_};
    if (!tuning_) return fit(table, options_, hooks);
    const Tuned tuned = tune(table, options_, *tuning_, hooks);
    search_ = to_line(describe(tuned));
    return tuned.model;
  }

  std::string describe_search() const { return search_; }

  void stop() { stop_ = true; }
  void raise_warnings() { warnings_.raise(); }
  nb::tuple progress() {
    const std::scoped_lock lock(mutex_);
    return nb::make_tuple(progress_.fraction, progress_.trials, progress_.best_loss);
  }

 private:
  FitOptions options_;
  std::optional<TuneOptions> tuning_;
  std::string search_;
  Warnings warnings_;
  std::atomic<bool> stop_ = false;
  std::mutex mutex_;
  Progress progress_;
};

}  // namespace

void bind_fit(nb::module_& module) {
  nb::class_<Fit>(module, "Fit")
      .def(nb::init<const nb::dict&>(), nb::keep_alive<1, 2>())
      .def("run", &Fit::run, nb::call_guard<nb::gil_scoped_release>())
      .def("describe_search", &Fit::describe_search)
      .def("stop", &Fit::stop)
      .def("progress", &Fit::progress)
      .def("raise_warnings", &Fit::raise_warnings);
}

}  // namespace priorfit::python
