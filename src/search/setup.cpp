#include "search/setup.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "base/text.h"
#include "learners/families.h"
#include "learners/text/families.h"
#include "learners/text/summaries.h"
#include "search/budget.h"
#include "table/encoder.h"

namespace priorfit {
namespace {

constexpr size_t kMaxFolds = 100;

const FitOptions* checked(const FitOptions& options) {
  if (options.time && (*options.time <= 0 || !std::isfinite(*options.time))) {
    reject("--time must be more than zero, but is {}", *options.time);
  }
  if (options.folds && (*options.folds < 1 || *options.folds > kMaxFolds)) {
    reject("--folds must be from 1 to {}, but is {}", kMaxFolds, *options.folds);
  }
  if (options.validation != nullptr && (options.folds || options.group || options.order_by)) {
    reject("--validation is the split, so it cannot be used with --folds, --group or --order-by");
  }
  return &options;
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

Split choose_split(const Dataset& data, const FitOptions& options, const Config& first,
                   double budget) {
  const double fit_work = find_family(first.family).estimate_work(first.params, data);
  size_t automatic = options.order_by ? 1 : choose_folds(data.rows(), fit_work, budget);
  // Each fit of a text model has a weight for every term, so one is deployed, not one for each
  // fold.

  const bool text = data.features.columns() == 0;
  if (text) automatic = std::min(automatic, kTextFolds);
  return split_dataset(data, {.folds = options.folds.value_or(automatic),
                              .refit = options.refit || (text && options.validation == nullptr),
                              .seed = options.seed});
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

}  // namespace

Setup::Setup(const Table& table, const FitOptions& given, const FitHooks& callbacks, Lineup lineup,
             Folds folds)
    : options(checked(given)),
      hooks(&callbacks),
      stop{.request = callbacks.stop},
      pool(thread_count(given.threads)),
      data(make_dataset(table, given, callbacks.warn, pool)) {
  const Stopwatch checking;
  if (hooks->upcoming != nullptr) {
    check_upcoming(*hooks->upcoming, data.schema, given.spelling, pool);
  }
  if (given.time) stop.deadline = training_deadline(*given.time, checking.seconds());
  const double budget =
      given.time && folds == Folds::kByBudget
          ? Budget(std::numeric_limits<double>::infinity(), stop, pool.size()).left()
          : Budget::default_work(data);
  split = choose_split(data, given, lineup.next(data), budget);
  labels = data.labels.take(split.validation_rows());
  fold_ends = split.fold_ends();
  metric = &choose_metric(data, labels, given, hooks->warn);
  if (hooks->on_schema) hooks->on_schema(data.schema);
  if (data.texts.size() > 0) {
    summaries = summarize_texts(problem(), data.features, stop, given.seed);
  }
}

}  // namespace priorfit
