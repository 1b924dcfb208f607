#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "bindings.h"
#include "messages.h"
#include "model/description.h"
#include "options.h"
#include "priorfit/tune.h"

namespace priorfit::python {
namespace {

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
