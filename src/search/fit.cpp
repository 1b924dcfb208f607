#include "priorfit/fit.h"

#include <limits>

#include "search/budget.h"
#include "search/finish.h"
#include "search/lineup.h"
#include "search/schedule.h"
#include "search/setup.h"
#include "search/text/text_search.h"

namespace priorfit {

Model fit(const Table& table, const FitOptions& options, const FitHooks& hooks) {
  const Lineup lineup(options);
  Setup setup(table, options, hooks, lineup, Setup::Folds::kByBudget);
  if (setup.reads_only_text() && lineup.adaptable() && !options.model.starts_with("text-")) {
    return fit_text(setup);
  }
  if (!options.experts.empty() && hooks.warn) {
    hooks.warn("--experts is unused, since this fit searches no tier of text models");
  }
  const double work = options.time || lineup.exact() ? std::numeric_limits<double>::infinity()
                                                     : Budget::default_work(setup.data);
  StopSignal stop = setup.stop;
  stop.binding = false;
  return finish(setup, run_lineup(setup.problem(), lineup, Budget(work, stop, setup.pool.size()),
                                  setup.judge(*setup.metric), options.seed, hooks));
}

}  // namespace priorfit
