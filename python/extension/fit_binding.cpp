#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "arrays.h"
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
      : options_(to_options(OptionReader(options))),
        tuning_(to_tuning(OptionReader(options))),
        wants_oof_(OptionReader(options).get<bool>("oof").value_or(false)) {}

  /// It uses the table up.
  Model run(Table& table) {
    const FitHooks hooks = hooks_for(table);
    if (!tuning_) return fit(table, options_, hooks);
    const Tuned tuned = tune(table, options_, *tuning_, hooks);
    search_ = to_line(describe(tuned));
    return tuned.model;
  }

  std::string plan(Table& table) {
    return to_line(describe(dry_run(table, options_, hooks_for(table)), table));
  }

  Array<double> take_oof() { return to_array(std::move(oof_)); }
  std::string describe_search() const { return search_; }

  void stop() { stop_ = true; }
  void raise_warnings() { warnings_.raise(); }
  nb::tuple progress() {
    const std::scoped_lock lock(mutex_);
    return nb::make_tuple(progress_.fraction, progress_.trials, progress_.best_loss);
  }

 private:
  FitHooks hooks_for(Table& table) {
    FitHooks hooks{.warn = warnings_.sink(), .stop = &stop_};
    hooks.on_progress = [this](const Progress& progress) {
      const std::scoped_lock lock(mutex_);
      progress_ = progress;
    };
    hooks.on_column_read = [&table](const Column& column) { table.discard(column); };
    if (wants_oof_) hooks.on_oof = [this](Predictions made) { oof_ = std::move(made); };
    return hooks;
  }

  FitOptions options_;
  std::optional<TuneOptions> tuning_;
  bool wants_oof_;
  Predictions oof_;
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
      .def("run", &Fit::run, Unlocked())
      .def("plan", &Fit::plan, Unlocked())
      .def("take_oof", &Fit::take_oof)
      .def("describe_search", &Fit::describe_search)
      .def("stop", &Fit::stop)
      .def("progress", &Fit::progress)
      .def("raise_warnings", &Fit::raise_warnings);
}

}  // namespace priorfit::python
