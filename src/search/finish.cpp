#include "search/finish.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "metrics/assessment.h"
#include "model/model_parts.h"
#include "search/recipe.h"
#include "search/spread_fit.h"
#include "search/verdict.h"

namespace priorfit {
namespace {

/// Sets the trials' weights too.
StagePtr deploy(const Verdict& verdict, std::span<TrialResult* const> candidates) {
  std::vector<StagePtr> members;
  std::vector<double> weights;
  for (size_t i = 0; i < candidates.size(); ++i) {
    candidates[i]->report.weight = verdict.weights[i];
    if (verdict.weights[i] == 0) continue;
    members.push_back(candidates[i]->snapshot.member);
    weights.push_back(verdict.weights[i]);
  }
  const StagePtr blend = blend_stages(std::move(members), std::move(weights));
  return verdict.calibration ? make_stage(*verdict.calibration, {blend}) : blend;
}

Assessment assess(const Setup& setup, const Outcomes& outcomes, double optimism) {
  const Metric& metric = *setup.metric;
  Assessment assessment{
      .blend_loss = metric.loss(outcomes),
      .baseline_loss = baseline_loss(metric, outcomes,
                                     setup.data.labels.take(setup.split.folds.back().training)),
      .bins = bin_predictions(outcomes),
      .confusions = count_confusions(outcomes)};
  std::tie(assessment.low, assessment.high) =
      loss_interval(metric, outcomes, assessment.blend_loss + optimism);
  return assessment;
}

Protocol protocol_of(const Setup& setup) {
  const FitOptions& options = *setup.options;
  const auto validating = std::ranges::count_if(
      setup.split.folds, [](const Fold& fold) { return !fold.validation.empty(); });
  return {.folds = static_cast<uint32_t>(validating),
          .refit = options.refit,
          .group = options.group,
          .order_by = options.order_by,
          .weight = options.weight};
}

Predictions by_table_row(const Setup& setup, const Matrix& predictions) {
  const size_t width = predictions.columns();
  Predictions all{.width = width,
                  .values = std::vector<double>(setup.data.table_size * width, std::nan("")),
                  .class_factors = setup.data.schema.target.class_factors};
  size_t position = 0;
  for (const uint32_t row : setup.split.validation_rows()) {
    write_rows(predictions.view().slice(position++, 1),
               &all.values[setup.data.table_rows[row] * width]);
  }
  return all;
}

void warn_of_lost_members(const Setup& setup, size_t fitted) {
  if (!setup.options->from || !setup.hooks->warn) return;
  if (const size_t wanted = members_of(setup.options->from->report()).size(); fitted < wanted) {
    setup.hooks->warn(
        fmt::format("only {} of the recipe's {} gave a model", fitted, count_of(wanted, "member")));
  }
}

}  // namespace

Model finish(Setup& setup, std::vector<TrialResult> results, std::string choice) {
  const Jury jury(setup, results);
  warn_of_lost_members(setup, jury.candidates().size());
  // First, so that a deadline that hurries the blend never leaves it uncorrected.
  const double optimism = jury.optimism();
  const Verdict verdict = jury.decide();
  const StagePtr output = deploy(verdict, jury.candidates());
  TargetSchema& target = setup.data.schema.target;
  target.class_factors = verdict.class_factors;
  const Matrix predictions = verdict.apply(jury.predictions());
  if (setup.hooks->on_oof) setup.hooks->on_oof(by_table_row(setup, predictions));

  const Assessment assessment = assess(setup, setup.outcomes(predictions), optimism);
  FitReport report{.metric = std::string(setup.metric->name),
                   .validation = setup.split.description,
                   .validation_loss = assessment.blend_loss + optimism,
                   .rows = setup.data.training_rows,
                   .seed = setup.options->seed,
                   .interrupted = setup.stop.requested(),
                   .choice = std::move(choice),
                   .assessment = assessment,
                   .protocol = protocol_of(setup),
                   .leaks = setup.leaks};
  for (TrialResult& result : results) report.trials.push_back(std::move(result.report));
  return make_model(
      setup.data.schema, output, std::move(report), setup.summaries,
      target.task == Task::kRegression ? fit_spread(setup, predictions) : std::nullopt);
}

}  // namespace priorfit
