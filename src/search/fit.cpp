#include "priorfit/fit.h"

#include <cmath>
#include <limits>
#include <string>

#include "base/text.h"
#include "search/budget.h"
#include "search/finish.h"
#include "search/lineup.h"
#include "search/recipe.h"
#include "search/schedule.h"
#include "search/setup.h"
#include "search/text/text_search.h"

namespace priorfit {
namespace {

bool searches_text(const Setup& setup, const Lineup& lineup) {
  const std::string& model = setup.options->model;
  return setup.reads_only_text() && lineup.adaptable() && (model == "auto" || model == "text");
}

double work_budget(const Setup& setup, const Lineup& lineup) {
  return setup.options->time || lineup.exact() ? std::numeric_limits<double>::infinity()
                                               : Budget::default_work(setup.data);
}

std::string budget_text(const Setup& setup, const Lineup& lineup) {
  const std::string trials = count_of(lineup.size(), "trial");
  if (const auto time = setup.options->time) {
    return fmt::format("{:.3g} s, and at most {}", *time, trials);
  }
  if (lineup.exact()) return trials + ", to the end";
  return fmt::format("about {:.0f} s of one core, and at most {}",
                     std::ceil(work_budget(setup, lineup)), trials);
}

}  // namespace

Model fit(const Table& table, const FitOptions& options, const FitHooks& hooks) {
  const FitOptions whole = follow_recipe(table, options);
  const Lineup lineup(whole);
  Setup setup(table, whole, hooks, lineup, Setup::Folds::kByBudget);
  setup.summarize();
  if (searches_text(setup, lineup)) return fit_text(setup);
  if (!options.experts.empty() && hooks.warn) {
    hooks.warn("--experts is unused, since this fit searches no tier of text models");
  }
  StopSignal stop = setup.stop;
  stop.binding = false;
  const Budget budget(work_budget(setup, lineup), stop, setup.pool.size());
  std::vector<TrialResult> results =
      run_lineup(setup.problem(), lineup, budget, setup.criteria(), options.seed, hooks);
  return finish(setup, results);
}

FitPlan dry_run(const Table& table, const FitOptions& options, const FitHooks& hooks) {
  constexpr size_t kConfigsShown = 10;
  const FitOptions whole = follow_recipe(table, options);
  Lineup lineup(whole);
  const Setup setup(table, whole, hooks, lineup, Setup::Folds::kByBudget);
  FitPlan plan{.schema = setup.data.schema,
               .rows = setup.data.training_rows,
               .metric = std::string(setup.metric->name),
               .validation = setup.split.description,
               .budget = budget_text(setup, lineup),
               .leaks = setup.leaks};
  if (searches_text(setup, lineup)) {
    plan.configs = opening_text_configs();
    return plan;
  }
  while (!lineup.ended() && (lineup.exact() || plan.configs.size() < kConfigsShown)) {
    plan.configs.push_back(lineup.next(setup.data));
  }
  return plan;
}

}  // namespace priorfit
