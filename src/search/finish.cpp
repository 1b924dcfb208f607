#include "search/finish.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "model/model_parts.h"
#include "search/appraisal.h"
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

Protocol protocol_of(const Setup& setup) {
  const FitOptions& options = *setup.options;
  const auto validating = std::ranges::count_if(
      setup.split.folds, [](const Fold& fold) { return !fold.validation.empty(); });
  return {
      .folds = static_cast<uint32_t>(validating),
      .refit = options.refit || (setup.footprint.limited() && !setup.split.folds.front().deployed),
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

/// A leaderboard can outweigh a small model, so under `max_size` it lists only the members.
std::vector<TrialReport> leaderboard(const Setup& setup, std::span<const TrialResult> results) {
  std::vector<TrialReport> trials;
  for (const TrialResult& result : results) {
    if (result.report.weight > 0 || !setup.options->max_size) trials.push_back(result.report);
  }
  return trials;
}

/// The load of the trials that have weights.
double members_load(std::span<const TrialResult> results) {
  double load = 0;
  for (const TrialResult& result : results) load += result.report.weight > 0 ? result.load : 0;
  return load;
}

}  // namespace

Model finish(Setup& setup, std::span<TrialResult> results, const std::string& choice) {
  const Jury jury(setup, results);
  warn_of_lost_members(setup, jury.candidates().size());
  // First, so that a deadline that hurries the blend never leaves it uncorrected.
  const double optimism = jury.optimism();
  TargetSchema& target = setup.data.schema.target;
  // The members' loads leave out the rest of the model, so a blend that is over is chosen again.
  for (double capacity = 1;;) {
    const Verdict verdict = jury.decide(capacity);
    const StagePtr output = deploy(verdict, jury.candidates());
    target.class_factors = verdict.class_factors;
    const Matrix predictions = verdict.apply(jury.predictions());
    const auto [assessment, expected_loss] = appraise(setup, output, predictions, optimism);
    Model model = make_model(
        setup.data.schema, output,
        {.metric = std::string(setup.metric->name),
         .validation = setup.split.description,
         .validation_loss = expected_loss,
         .rows = setup.data.training_rows,
         .seed = setup.options->seed,
         .interrupted = setup.stop.requested(),
         .trials = leaderboard(setup, results),
         .choice = choice,
         .assessment = assessment,
         .protocol = protocol_of(setup),
         .leaks = setup.leaks},
        setup.summaries,
        target.task == Task::kRegression ? fit_spread(setup, predictions) : std::nullopt);
    const double load = setup.footprint.load_of(model);
    if (load <= 1) {
      if (setup.hooks->on_oof) setup.hooks->on_oof(by_table_row(setup, predictions));
      return model;
    }
    if (members_load(results) > capacity || setup.options->from) setup.footprint.refuse(model);
    capacity = members_load(results) - std::max(load - 1, 0.02);
  }
}

}  // namespace priorfit
