#include "priorfit/tune.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "base/error.h"
#include "search/finish.h"
#include "search/trial_store.h"
#include "search/tune/samplers.h"

namespace priorfit {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr size_t kDefaultTrials = 100;
constexpr size_t kMostTrials = 100'000;
/// The best trials, whose models are kept for the blend.
constexpr size_t kCandidates = 16;

double rank_of(const TrialReport& report) {
  return report.error.empty() ? report.validation_loss : kInfinity;
}

/// Each fold with `share` of its training rows; a larger share contains a smaller one.
Split with_fewer_rows(Split split, double share, uint64_t seed) {
  for (Fold& fold : split.folds) {
    const auto count =
        static_cast<size_t>(std::ceil(share * static_cast<double>(fold.training.size())));
    Random(seed).choose(std::span(fold.training), count);
    fold.training.resize(count);
    std::ranges::sort(fold.training);
  }
  return split;
}

/// Runs proposals, or finds them in the store, and keeps the best.
class Tuner {
 public:
  Tuner(Setup& setup, const Family& family, bool by_rows, const std::filesystem::path& run)
      : setup_(&setup), family_(&family), by_rows_(by_rows), store_(run, setup) {}

  size_t trials() const { return records_.size(); }
  bool over() const {
    // Proposals that only repeat mean that a space of few configs has been searched through.
    constexpr size_t kMostRepeats = 500;
    return setup_->stop.requested() || repeats_ > kMostRepeats ||
           (!best_.empty() && setup_->stop.seconds_left() <= reserve_);
  }

  double evaluate(const Params& params, double fidelity) {
    const double row_share = by_rows_ ? fidelity : 1;
    const Config config{
        .family = std::string(family_->name),
        .params = fidelity < row_share ? family_->shorten(params, fidelity) : params};
    const std::string key = store_.key(config, row_share);
    if (const auto seen = losses_.find(key); seen != losses_.end()) {
      ++repeats_;
      return seen->second;
    }
    repeats_ = 0;
    const std::optional<TrialReport> stored = store_.find(key);
    TrialResult result{.report = stored.value_or(TrialReport())};
    result.report.config = config;
    const bool needed = stored && is_candidate(*stored, fidelity);
    if (needed) result.snapshot = store_.load(key);
    const bool runs = !stored || (needed && !result.snapshot.member);
    if (runs) {
      std::vector<TrialResult> ran = run(config, row_share);
      if (ran.empty()) return kInfinity;
      result = std::move(ran.front());
      if (!is_candidate(result.report, fidelity)) result.snapshot = {};
      if (result.report.finished || !result.report.error.empty()) {
        store_.add(key, result, params, fidelity);
      }
    }
    records_.push_back(
        {.params = params, .fidelity = fidelity, .report = result.report, .resumed = !runs});
    keep(std::move(result), fidelity);
    return losses_[key] = rank_of(records_.back().report);
  }

  std::optional<double> best_loss() const {
    return best_.empty() ? std::nullopt : std::optional(best_.begin()->first);
  }

  Tuned conclude() && {
    Model model = finish(*setup_, std::move(results_));
    for (size_t i = 0; i < records_.size(); ++i) {
      records_[i].report.weight = model.report().trials[i].weight;
    }
    Params best = records_[best_.begin()->second].params;
    if (fidelity_ < 1 && setup_->hooks->warn) {
      setup_->hooks->warn(
          "no trial reached full fidelity, so the model is a cheap one's; allow more --trials or "
          "--time");
    }
    return {
        .model = std::move(model), .trials = std::move(records_), .best_params = std::move(best)};
  }

 private:
  /// A cheap trial only stands in for a whole one, so it is a candidate only until there is better.
  bool is_candidate(const TrialReport& report, double fidelity) const {
    if (!report.error.empty() || fidelity < fidelity_) return false;
    if (fidelity > fidelity_) return report.finished || best_.empty();
    return best_.size() < room() || report.validation_loss < best_.rbegin()->first;
  }

  size_t room() const { return fidelity_ < 1 ? 1 : kCandidates; }

  void keep(TrialResult result, double fidelity) {
    const auto drop_worst = [&] {
      results_[best_.extract(std::prev(best_.end())).mapped()].snapshot = {};
    };
    if (result.snapshot.member) {
      while (fidelity > fidelity_ && !best_.empty()) drop_worst();
      fidelity_ = fidelity;
      best_.emplace(result.report.validation_loss, results_.size());
      reserve_ = std::max(reserve_, result.reserve * kCandidates / 2);
    }
    results_.push_back(std::move(result));
    if (best_.size() > room()) drop_worst();
  }

  std::vector<TrialResult> run(const Config& config, double row_share) {
    Problem problem = setup_->problem();
    const Split fewer =
        row_share < 1 ? with_fewer_rows(setup_->split, row_share, setup_->options->seed) : Split();
    if (row_share < 1) problem.split = &fewer;
    StopSignal stop = setup_->stop;
    stop.deadline -= reserve_;
    stop.binding = !best_.empty();
    const FitHooks& hooks = *setup_->hooks;
    return run_lineup(
        problem, Lineup({.portfolio = {config}}), Budget(kInfinity, stop, setup_->pool.size()),
        setup_->judge(*setup_->metric), setup_->options->seed,
        {.warn = hooks.warn, .stop = hooks.stop, .upcoming = hooks.upcoming}, records_.size());
  }

  Setup* setup_;
  const Family* family_;
  bool by_rows_;
  TrialStore store_;
  std::map<std::string, double> losses_;  ///< By key.
  size_t repeats_ = 0;
  std::vector<TuneRecord> records_;
  std::vector<TrialResult> results_;
  std::multimap<double, size_t> best_;  ///< The candidates' losses and positions.
  double fidelity_ = 0;                 ///< Theirs.
  double reserve_ = 0;                  ///< Seconds to save and use their blend.
};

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
  const Family& family = named_family(options);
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
  Setup setup(table, options, hooks, Lineup({.portfolio = {typical}}), Setup::Folds::kBySize);
  const std::vector<Params> first = starting_configs(options, family, setup.data);
  const std::unique_ptr<Sampler> sampler = make_sampler(family, space, tuning, by_rows, setup);
  const bool open_ended = options.time || tuning.method == Method::kGrid;
  const size_t trials =
      first.size() + tuning.trials.value_or(open_ended ? kMostTrials : kDefaultTrials);
  Tuner tuner(setup, family, by_rows, tuning.run);
  for (size_t i = 0; tuner.trials() < trials && !tuner.over(); ++i) {
    const std::optional<Proposal> proposal =
        i < first.size() ? Proposal{.point = space.nearest(first[i])} : sampler->next();
    if (!proposal) break;
    sampler->tell(*proposal,
                  tuner.evaluate(i < first.size() ? first[i] : space.params_at(proposal->point),
                                 proposal->fidelity));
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
