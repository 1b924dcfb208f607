#include "priorfit/tune.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "search/tune/samplers.h"
#include "search/tune/tuner.h"

namespace priorfit {
namespace {

constexpr size_t kDefaultTrials = 100;
constexpr size_t kMostTrials = 100'000;

/// The configs to try first, with the fixed hyperparameters in place of their own.
std::vector<Params> starting_configs(const FitOptions& options, const Family& family,
                                     const Dataset& data) {
  std::vector<Params> configs;
  if (options.portfolio.empty() && !options.k) return configs;
  for (Lineup lineup(
           {.model = std::string(family.name), .portfolio = options.portfolio, .k = options.k});
       !lineup.ended();) {
    Config config = lineup.next(data);
    if (config.family != family.name) {
      reject("config {} of the portfolio is of {}, but the search is of {}", configs.size() + 1,
             config.family, family.name);
    }
    configs.emplace_back(family.space().check(options.params)).merge(config.params);
  }
  return configs;
}

std::unique_ptr<Sampler> make_sampler(const Family& family, const SearchSpace& space,
                                      const TuneOptions& tuning, bool by_rows, const Setup& setup) {
  constexpr size_t kLeastRows = 100;
  const uint64_t seed = derive_seed(setup.options->seed, 1);
  if (tuning.method == Method::kTpe) return tpe_sampler(space, seed);
  if (tuning.method == Method::kRandom) return random_sampler(space, seed);
  if (tuning.method == Method::kGrid) return grid_sampler(space, tuning.trials);
  // At a ninth of the work, trials rank configs too poorly to repay a third level.
  const bool too_small = by_rows && setup.split.folds.front().training.size() / 3 < kLeastRows;
  const CostOf cost = [&](const Point& point) {
    return family.estimate_work(space.params_at(point), setup.data);
  };
  return bohb_sampler(space, too_small ? 1 : 2, cost, seed);
}

}  // namespace

Tuned tune(const Table& table, const FitOptions& options, const TuneOptions& tuning,
           const FitHooks& hooks) {
  if (options.from) reject("--from repeats a recipe, so it is for fit, not tune");
  const Family& family = named_family(options);
  FitOptions of_family = options;
  of_family.model = family.name;
  const SearchSpace space(family.space(), tuning.search, options.params);
  if (tuning.trials && (*tuning.trials < 1 || *tuning.trials > kMostTrials)) {
    reject("--trials must be from 1 to {}, but is {}", kMostTrials, *tuning.trials);
  }
  if (tuning.fidelity && tuning.method != Method::kBohb) reject("--fidelity is for --method bohb");
  if (tuning.fidelity == Fidelity::kSteps && family.shorten == nullptr) {
    reject("{} has no steps to shorten; use --fidelity rows", family.name);
  }
  const bool by_rows = tuning.fidelity == Fidelity::kRows || family.shorten == nullptr;

  // The folds must not depend on the time, or a resumed search would not know its trials.
  const Config typical{.family = std::string(family.name),
                       .params = space.params_at(Point(space.dimensions().size(), 0.5))};
  Setup setup(table, of_family, hooks, Lineup({.portfolio = {typical}}), Setup::Folds::kBySize);
  setup.summarize();
  const std::vector<Params> first = starting_configs(options, family, setup.data);
  const std::unique_ptr<Sampler> sampler = make_sampler(family, space, tuning, by_rows, setup);
  const bool open_ended = options.time || tuning.method == Method::kGrid;
  const size_t trials =
      first.size() + tuning.trials.value_or(open_ended ? kMostTrials : kDefaultTrials);
  Tuner tuner(setup, by_rows, tuning.run);
  for (size_t i = 0; tuner.trials() < trials && !tuner.over(); ++i) {
    const std::optional<Proposal> proposal =
        i < first.size() ? Proposal{.point = space.nearest(first[i])} : sampler->next();
    if (!proposal) break;
    const Config config{.family = typical.family,
                        .params = i < first.size() ? first[i] : space.params_at(proposal->point)};
    sampler->tell(*proposal, tuner.evaluate(config, proposal->fidelity));
    if (!hooks.on_progress) continue;
    const double fraction =
        std::max(static_cast<double>(tuner.trials()) / static_cast<double>(trials),
                 setup.stop.clock.seconds() / setup.stop.deadline);
    hooks.on_progress({.fraction = std::min(fraction, 1.0),
                       .trials = tuner.trials(),
                       .best_loss = tuner.best_loss()});
  }
  return std::move(tuner).conclude();
}

}  // namespace priorfit
