#include "search/finish.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <stdexcept>
#include <utility>

#include "metrics/calibration.h"
#include "model/model_parts.h"

namespace priorfit {
namespace {

/// Each holds megabytes of weights, and more add little.
constexpr size_t kMostTextMembers = 5;

/// Blending may use a little of the margin that a time limit has, and must not delay a stop for
/// long.
double blending_deadline(const Setup& setup) {
  constexpr double kGraceSeconds = 0.1;
  const double limit = setup.options->time.value_or(std::numeric_limits<double>::infinity());
  return (setup.stop.requested() ? setup.stop.clock.seconds() : limit) + kGraceSeconds;
}

/// On few rows, selection mostly fits noise. Votes for each family's best trial hold it back.
std::vector<double> head_start(const Setup& setup, std::span<TrialResult* const> ranked) {
  constexpr double kRowsPerVote = 600;
  constexpr double kMostVotes = 6;
  const double votes =
      std::min(kMostVotes, std::floor(kRowsPerVote / static_cast<double>(setup.labels.size())));
  std::vector<double> start(ranked.size());
  std::set<std::string> families;
  for (size_t i = 0; i < ranked.size(); ++i) {
    const TrialReport& trial = ranked[i]->report;
    const bool plausible = trial.validation_loss <= 2 * ranked.front()->report.validation_loss;
    if (families.insert(trial.config.family).second && plausible) start[i] = votes;
  }
  return start;
}

/// Sets the trials' weights, and returns the blend as a snapshot.
Snapshot blend(Setup& setup, std::vector<TrialResult>& results) {
  // Best first, for ties: ROC AUC cannot tell a blend from one diluted with a constant.
  std::vector<TrialResult*> ranked;
  for (TrialResult& result : results) {
    if (result.snapshot.member) ranked.push_back(&result);
  }
  if (ranked.empty()) {
    if (setup.stop.requested()) throw Interrupted("interrupted before any model was fitted");
    throw std::runtime_error(
        "every trial failed" +
        (results.empty() ? "" : "; the first with: " + results.front().report.error));
  }
  std::ranges::stable_sort(
      ranked, {}, [](const TrialResult* result) { return result->report.validation_loss; });
  std::vector<const Matrix*> candidates(ranked.size());
  std::ranges::transform(ranked, candidates.begin(),
                         [](const TrialResult* result) { return &result->snapshot.predictions; });

  const bool best_only = setup.options->rule == Rule::kBest;
  // A metric on labels moves in jumps, and not at all while a rare class is never predicted.
  const Metric& metric = setup.metric->on_labels && !best_only
                             ? find_metric("log_loss", setup.data.schema.target.task)
                             : *setup.metric;
  const EnsembleRule rule{
      .steps = best_only ? 1 : kEnsembleSteps,
      .most_members = setup.reads_only_text() ? kMostTextMembers : candidates.size(),
      .head_start = best_only ? std::vector<double>() : head_start(setup, ranked),
      .out_of_time = [&, limit = blending_deadline(setup)] {
        return setup.stop.clock.seconds() > limit;
      }};
  const Ensemble ensemble = select_ensemble(candidates, setup.judge(metric), rule, setup.pool);
  std::vector<StagePtr> members;
  std::vector<double> weights;
  for (size_t i = 0; i < ranked.size(); ++i) {
    ranked[i]->report.weight = ensemble.weights[i];
    if (ensemble.weights[i] == 0) continue;
    members.push_back(ranked[i]->snapshot.member);
    weights.push_back(ensemble.weights[i]);
  }
  return {.member = blend_stages(std::move(members), std::move(weights)),
          .predictions = average_of(candidates, ensemble.weights)};
}

}  // namespace

Model finish(Setup& setup, std::vector<TrialResult> results, std::string choice) {
  Snapshot output = blend(setup, results);
  TargetSchema& target = setup.data.schema.target;
  if (target.task != Task::kRegression) {
    if (const std::optional<Calibration> calibration =
            calibrate(setup.outcomes(output.predictions))) {
      calibration->apply(Matrix(output.predictions).view(), output.predictions);
      output.member = make_stage(*calibration, {output.member});
    }
  }
  if (setup.metric->on_labels) {
    target.class_factors = tune_class_factors(*setup.metric, setup.outcomes(output.predictions));
  }

  FitReport report{.metric = std::string(setup.metric->name),
                   .validation = setup.split.description,
                   .validation_loss = setup.metric->loss(setup.outcomes(output.predictions)),
                   .rows = setup.data.training_rows,
                   .seed = setup.options->seed,
                   .interrupted = setup.stop.requested(),
                   .choice = std::move(choice)};
  for (TrialResult& result : results) report.trials.push_back(std::move(result.report));
  return make_model(setup.data.schema, output.member, std::move(report), setup.summaries);
}

}  // namespace priorfit
