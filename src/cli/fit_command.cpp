#include <algorithm>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <memory>
#include <optional>

#include "base/files.h"
#include "base/stopwatch.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/fit_request.h"
#include "cli/json_report.h"
#include "cli/options.h"
#include "cli/progress_bar.h"
#include "cli/text_report.h"
#include "io/prediction_csv.h"
#include "io/prediction_npy.h"
#include "priorfit/priorfit.h"
#include "table/labelled_rows.h"

namespace priorfit::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLeaderboardRows = 10;

/// Set by the first Ctrl-C. A second one ends the program at once.
const std::atomic<bool>* watch_for_interrupt() {
  static std::atomic<bool> interrupted = false;
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  return &interrupted;
}

/// An interrupted fit's output must not replace a finished one's.
fs::path destination(const fs::path& wanted, const Model& model) {
  fs::path path = wanted;
  for (int attempt = 1; model.report().interrupted && fs::is_regular_file(path); ++attempt) {
    path.replace_filename(fmt::format("{}.interrupted-{}{}", wanted.stem().string(), attempt,
                                      wanted.extension().string()));
  }
  return path;
}

std::optional<Table> read_if_given(const std::string& path, const ReadOptions& options) {
  return path.empty() ? std::nullopt : std::optional(read_table(path, options));
}

/// A plain fit has only the model.
Tuned fit_with_progress(const FitRequest& request, const Table* test, const Stopwatch& clock) {
  FitOptions options = request.options;
  if (!request.portfolio.empty()) options.portfolio = read_portfolio(request.portfolio);
  const Table table = read_table(request.table, request.read);
  const std::optional<Table> validation = read_if_given(request.validation, request.read);
  if (validation) options.validation = &*validation;
  // Reading counts against the limit. If it took all of it, the fit does the least that it can.
  if (options.time && *options.time > 0) {
    options.time = std::max(*options.time - clock.seconds(), 1e-3);
  }

  ProgressBar bar;
  const FitHooks hooks{.on_schema =
                           [&](const Schema& schema) {
                             if (!request.json) print(schema_text(schema));
                           },
                       .on_progress = [&](const Progress& progress) { bar.update(progress); },
                       .warn = warn,
                       .stop = watch_for_interrupt(),
                       .upcoming = test};
  if (!request.tuning) return {.model = fit(table, options, hooks)};
  TuneOptions tuning = *request.tuning;
  if (tuning.run.empty()) tuning.run = fs::path(request.out).replace_extension() += ".run";
  if (tuning.run == request.out) {
    reject("{} cannot be both the model and the run folder", request.out);
  }
  return tune(table, options, tuning, hooks);
}

/// Writes the predictions if asked to, and scores them if the table has the target.
std::optional<Evaluation> run_test(const FitRequest& request, const Model& model,
                                   const Table& test) {
  const FitOptions& options = request.options;
  EvaluateOptions scoring{
      .predict = {.threads = options.threads, .spelling = options.spelling, .warn = warn}};
  if (options.weight && test.find(*options.weight) != nullptr) scoring.weight = options.weight;
  const Predictions predictions = model.predict(test, scoring.predict);
  if (names_npy(request.predictions)) {
    PredictionNpy npy(model.schema().target);
    npy.add(predictions);
    write_file(destination(request.predictions, model), npy.bytes());
  } else if (!request.predictions.empty()) {
    write_file(
        destination(request.predictions, model),
        PredictionCsv(model.schema().target, {}, request.verbatim).format(test, predictions));
  }
  if (is_labelled(test, model.schema().target)) return evaluate(model, test, predictions, scoring);
  warn(fmt::format("{} has no values of the target, so there is no test score", test.source()));
  return std::nullopt;
}

void run_fit(const FitRequest& request) {
  const Stopwatch clock;
  check_output(request.out, {request.table, request.test, request.validation, request.portfolio,
                             request.predictions, request.options.experts.native()});
  if (!request.predictions.empty()) {
    check_output(request.predictions,
                 {request.table, request.test, request.validation, request.portfolio});
  }
  ReadOptions noisy = request.read;
  noisy.warn = warn;
  const std::optional<Table> test = read_if_given(request.test, noisy);
  const Tuned fitted = fit_with_progress(request, test ? &*test : nullptr, clock);
  const Model& model = fitted.model;
  const fs::path path = destination(request.out, model);
  model.save(path);
  const std::optional<Evaluation> scores = test ? run_test(request, model, *test) : std::nullopt;

  if (request.json) {
    print(fit_json(fitted, path.string(), clock.seconds(), scores));
  } else {
    print(leaderboard_text(model.report(), kLeaderboardRows));
    if (request.tuning) print(tuning_text(fitted));
    if (scores) print(evaluation_text("Test", *scores));
    print(fmt::format("Saved {} after {:.1f} s\n", path.string(), clock.seconds()));
  }
  if (model.report().interrupted) {
    throw Interrupted("interrupted; the best model so far is in " + path.string());
  }
}

}  // namespace

void add_fit(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("fit", "Fit a model to a table and save it");
  const auto request = std::make_shared<FitRequest>();
  add_fit_options(command, *request);
  command.callback([request] { run_fit(*request); });
}

void add_tune(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("tune", "Search one family's hyperparameters, and save a model");
  const auto request = std::make_shared<FitRequest>(FitRequest{.tuning = TuneOptions()});
  add_fit_options(command, *request);
  command.callback([request] { run_fit(*request); });
}

}  // namespace priorfit::cli
