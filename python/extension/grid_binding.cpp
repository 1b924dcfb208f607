#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "arrays.h"
#include "bindings.h"
#include "learners/families.h"
#include "learners/portfolio_text.h"
#include "meta/cell.h"
#include "meta/sampler.h"
#include "model/description.h"
#include "options.h"

namespace priorfit::python {
namespace {

using meta::MetaTask;

nb::tuple to_python(MetaTask task) {
  return nb::make_tuple(name_of(task.kind).data(), to_floats(task.features), task.levels,
                        to_array(std::move(task.target)), to_array(std::move(task.training)),
                        to_array(std::move(task.validation)), to_array(std::move(task.test)));
}

nb::tuple sample_task(const nb::dict& options, uint64_t index) {
  const OptionReader given(options);
  meta::Corpus corpus{.min_rows = given.get<size_t>("min_rows"),
                      .max_rows = given.get<size_t>("max_rows"),
                      .max_features = given.get<size_t>("max_features")};
  corpus.prior = given.choice<meta::Prior>("prior").value_or(corpus.prior);
  given.read("seed", corpus.seed);
  given.read("realism", corpus.realism);
  return to_python(unlocked([&] { return sample_task(corpus, index); }));
}

nb::tuple task_from_tables(const Table& train, const Table& test, const nb::dict& given) {
  const FitOptions options = to_options(OptionReader(given));
  return to_python(unlocked([&] { return meta::task_from_tables(train, test, options); }));
}

/// priorfit.meta.Task has checked the arrays against each other.
void make_task(MetaTask* task, const std::string& kind, const Given<double, 2>& columns,
               const std::vector<size_t>& levels, const Given<double>& target, const Rows& training,
               const Rows& validation, const Rows& test) {
  new (task) MetaTask{.kind = parse_choice<Task>("task", kind),
                      .features = Matrix(columns.shape(1), columns.shape(0)),
                      .levels = levels,
                      .target = {target.data(), target.data() + target.size()},
                      .training = training,
                      .validation = validation,
                      .test = test};
  std::ranges::copy(span_of(columns), task->features.values().begin());
}

nb::tuple fit_cell(const MetaTask& task, const std::string& family, const nb::dict& params,
                   uint64_t seed) {
  const Config config{.family = family, .params = to_params(params)};
  const meta::Cell cell = unlocked([&] { return meta::fit_cell(task, config, seed); });
  return nb::make_tuple(to_floats(cell.validation), to_floats(cell.test), cell.work, cell.error);
}

std::string draw_config(const std::string& name, size_t id, bool published) {
  const Family& family = find_family(name);
  Random random(derive_seed(0, id));
  return to_line(describe(published ? family.space().sample(random) : family.draw(id)));
}

}  // namespace

void bind_grid(nb::module_& module) {
  module.attr("learner_version") = kLearnerVersion;
  nb::class_<MetaTask>(module, "MetaTask").def("__init__", make_task).def("fit", fit_cell);
  module.def("thread_count", thread_count);
  module.def("sample_task", sample_task);
  module.def("task_from_tables", task_from_tables);
  module.def("draw_config", draw_config);
  module.def("config_record", [](const std::string& family, const nb::dict& params) {
    return to_line(record_of(
        {.family = family, .params = find_family(family).space().check(to_params(params))}));
  });
  nb::list names;
  for (const Family& family : all_families()) names.append(std::string(family.name));
  module.attr("families") = names;
  module.def("parse_configs", [](const std::string& text, const std::string& source) {
    Json configs = Json::array();
    for (const Config& config : parse_portfolio(text, source)) {
      configs.push_back({{"family", config.family}, {"params", describe(config.params)}});
    }
    return to_line(configs);
  });
}

}  // namespace priorfit::python
