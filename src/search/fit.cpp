#include "priorfit/fit.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "learners/families.h"
#include "metrics/ensemble.h"
#include "metrics/metrics.h"
#include "model/model_parts.h"
#include "search/budget.h"
#include "search/lineup.h"
#include "search/schedule.h"
#include "table/dataset.h"
#include "table/splits.h"

namespace priorfit {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();
constexpr size_t kEnsembleSteps = 40;
constexpr size_t kMaxFolds = 100;

void check_options(const FitOptions& options) {
  if (options.time && (*options.time <= 0 || !std::isfinite(*options.time))) {
    reject("--time must be more than zero, but is {}", *options.time);
  }
  if (options.folds && (*options.folds < 1 || *options.folds > kMaxFolds)) {
    reject("--folds must be from 1 to {}, but is {}", kMaxFolds, *options.folds);
  }
  if (options.validation != nullptr && (options.folds || options.group || options.order_by)) {
    reject("--validation is the split, so it cannot be used with --folds, --group or --order-by");
  }
}

void check_upcoming(const Table& table, const Schema& schema, const Spelling& hints,
                    ThreadPool& pool) {
  const Encoder encoder(schema);
  TableEncoder(encoder, hints).encode(table, pool);
  if (is_labelled(table, schema.target)) {
    find_labelled_rows(table, schema.target, {.spelling = hints});
  }
}

/// When training must end at the latest. `reading` is how long the upcoming table took to check:
/// predicting it reads it again, and writing the result takes as long.
double training_deadline(double time, double reading) {
  constexpr double kBlendingShare = 0.005;
  return (1 - kBlendingShare) * time - 3 * reading;
}

/// Blending may use a little of the margin that a time limit has, and must not delay a stop for
/// long.
double blending_deadline(const FitOptions& options, bool interrupted, const Stopwatch& clock) {
  constexpr double kGraceSeconds = 0.15;
  return (interrupted ? clock.seconds() : options.time.value_or(kUnlimited)) + kGraceSeconds;
}

Split choose_split(const Dataset& data, const FitOptions& options, const Config& first,
                   double budget) {
  const double fit_work = find_family(first.family).estimate_work(first.params, data);
  const size_t automatic = options.order_by ? 1 : choose_folds(data.rows(), fit_work, budget);
  return split_dataset(
      data,
      {.folds = options.folds.value_or(automatic), .refit = options.refit, .seed = options.seed});
}

/// The metric that was asked for, or the default. Throws if the validation rows leave it undefined.
const Metric& choose_metric(const Dataset& data, const Labels& labels, const FitOptions& options,
                            const WarningSink& warn) {
  const TargetSchema& target = data.schema.target;
  const Metric& metric =
      options.metric ? find_metric(*options.metric, target.task) : default_metric(target.task);
  if (metric.name == "rmsle" && std::ranges::min(data.labels.values) < 0) {
    reject("rmsle needs a target of zero or more, but '{}' goes down to {}", printable(target.name),
           std::ranges::min(data.labels.values));
  }
  const Matrix blank(labels.size(), target.outputs());
  if (!std::isnan(metric.loss({.target = &target, .labels = &labels, .predictions = &blank}))) {
    return metric;
  }
  const std::string problem = fmt::format(
      "{} is undefined here: the validation rows all have the same target", metric.name);
  if (options.metric) reject("{}; choose another --metric or split", problem);
  if (warn) warn(problem + "; using log_loss");
  return find_metric("log_loss", target.task);
}

/// Blends the candidates among `results`, and records their weights and the loss in `report`.
StagePtr blend(std::vector<TrialResult> results, const Judge& judge, const FitOptions& options,
               const Stopwatch& clock, ThreadPool& pool, FitReport& report) {
  // Best first, for ties: ROC AUC cannot tell a blend from one diluted with a constant.
  std::vector<TrialResult*> ranked;
  for (TrialResult& result : results) {
    if (result.snapshot) ranked.push_back(&result);
  }
  std::ranges::stable_sort(
      ranked, {}, [](const TrialResult* result) { return result->report.validation_loss; });
  std::vector<const Matrix*> candidates;
  for (const TrialResult* result : ranked) {
    if (result->snapshot) candidates.push_back(&result->snapshot->predictions);
  }
  if (candidates.empty()) {
    if (report.interrupted) throw Interrupted("interrupted before any model was fitted");
    throw std::runtime_error("every trial failed; the first with: " + results.front().report.error);
  }
  const double limit = blending_deadline(options, report.interrupted, clock);
  const EnsembleRule rule{.steps = options.rule == Rule::kBest ? 1 : kEnsembleSteps,
                          .out_of_time = [&] { return clock.seconds() > limit; }};
  const Ensemble ensemble = select_ensemble(candidates, judge, rule, pool);
  report.validation_loss = ensemble.loss;
  std::vector<double> weights;
  std::vector<StagePtr> members;
  for (size_t i = 0; i < ranked.size(); ++i) ranked[i]->report.weight = ensemble.weights[i];
  for (TrialResult& result : results) {
    if (result.snapshot && result.report.weight > 0) {
      weights.push_back(result.report.weight);
      members.push_back(result.snapshot->member);
    }
    report.trials.push_back(std::move(result.report));
  }
  return blend_stages(std::move(members), std::move(weights));
}

}  // namespace

Model fit(const Table& table, const FitOptions& options, const FitHooks& hooks) {
  StopSignal stop{.request = hooks.stop};
  check_options(options);
  const Lineup lineup(options);
  ThreadPool pool(thread_count(options.threads));
  const Dataset data = make_dataset(table, options, hooks.warn, pool);
  const Stopwatch checking;
  if (hooks.upcoming != nullptr) {
    check_upcoming(*hooks.upcoming, data.schema, options.spelling, pool);
  }
  if (options.time) stop.deadline = training_deadline(*options.time, checking.seconds());
  const double default_work = Budget::default_work(data);
  const Budget budget(options.time || lineup.exact() ? kUnlimited : default_work, stop,
                      pool.size());
  const Split split = choose_split(data, options, Lineup(lineup).next(data),
                                   options.time ? budget.left() : default_work);
  const Labels labels = data.labels.take(split.validation_rows());
  const Metric& metric = choose_metric(data, labels, options, hooks.warn);
  const std::vector<size_t> fold_ends = split.fold_ends();
  const Judge judge = [&](const Matrix& predictions) {
    return metric.loss({.target = &data.schema.target,
                        .labels = &labels,
                        .predictions = &predictions,
                        .fold_ends = fold_ends});
  };
  if (hooks.on_schema) hooks.on_schema(data.schema);

  const Problem problem{
      .data = &data, .split = &split, .pool = &pool, .log_target = metric.name == "rmsle"};
  std::vector<TrialResult> results =
      run_lineup(problem, lineup, budget, judge, options.seed, hooks);
  FitReport report{.metric = std::string(metric.name),
                   .validation = split.description,
                   .rows = data.training_rows,
                   .seed = options.seed,
                   .interrupted = stop.requested()};
  const StagePtr output = blend(std::move(results), judge, options, stop.clock, pool, report);
  return make_model(data.schema, output, std::move(report));
}

}  // namespace priorfit
