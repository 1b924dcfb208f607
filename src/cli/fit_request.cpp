#include "cli/fit_request.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "cli/console.h"
#include "cli/options.h"

namespace priorfit::cli {
namespace {

/// Adds a repeatable NAME=VALUE option.
CLI::Option* add_pairs(CLI::App& command, const std::string& option, const std::string& form,
                       const std::function<void(const std::string&, const std::string&)>& assign,
                       const std::string& help) {
  const auto split = [=](const std::vector<std::string>& pairs) {
    for (const std::string& pair : pairs) {
      const size_t equals = pair.rfind('=');
      if (equals == std::string::npos) {
        reject("{} takes {}, not '{}'", option, form, printable(pair));
      }
      assign(pair.substr(0, equals), pair.substr(equals + 1));
    }
  };
  return command.add_option_function<std::vector<std::string>>(option, split, help)
      ->type_name(form)
      ->allow_extra_args(false);
}

void add_task_options(CLI::App& command, FitOptions& options) {
  command.option_defaults()->group("Task and columns");
  add_choice<Task>(command, "--task", options.task, "Overrides the guess");
  command
      .add_option("--metric", options.metric,
                  "rmse, rmsle, mae, r2, roc_auc, pr_auc, weighted_pr_auc, log_loss, brier, "
                  "accuracy, balanced_accuracy or f1")
      ->type_name("NAME");
  command
      .add_option("--positive", options.positive,
                  "The positive class (default: the second in sorted order)")
      ->type_name("LABEL");

  add_pairs(
      command, "--type", "COL=TYPE",
      [&options](const std::string& column, const std::string& type) {
        options.types[column] = parse_choice<ColumnType>("--type", type);
      },
      "Overrides a column's type: " + list_choices<ColumnType>());
  command.add_option("--weight", options.weight, "A column of row weights")->type_name("COL");
}

void add_model_options(CLI::App& command, FitRequest& request) {
  FitOptions& options = request.options;
  command.option_defaults()->group("Models");
  command
      .add_option(
          "--model", options.model,
          "auto, gbdt, gbdt-prep, forest, linear, svm, tabm, mlp, tabpack, text, text-simple, "
          "text-medium or text-complex")
      ->type_name("FAMILY")
      ->capture_default_str();
  add_pairs(
      command, "--param", "NAME=VALUE",
      [&options](const std::string& name, const std::string& value) {
        options.params[name] = value;
      },
      request.tuning ? "Hold this hyperparameter fixed"
                     : "Fit just one configuration, with this hyperparameter");
  const auto list_params = [](const std::string& family) {
    print(describe_hyperparameters(family));
    throw CLI::Success();
  };
  command
      .add_option_function<std::string>("--list-params", list_params,
                                        "Show a family's hyperparameters and exit")
      ->type_name("FAMILY")
      ->trigger_on_parse();
  command
      .add_option("--experts", options.experts,
                  "Those that choose a text model's tier, from meta experts")
      ->type_name("FILE");
  command
      .add_option("--portfolio", request.portfolio,
                  request.tuning ? "A JSON file of configurations to try first"
                                 : "A JSON file of configurations")
      ->type_name("FILE");
  command
      .add_option("--k", options.k,
                  request.tuning ? "Try the portfolio's first N configurations first"
                                 : "Fit exactly the first N configurations")
      ->type_name("N");
  add_choice<Rule>(command, "--rule", options.rule, "Blend the trials (default), or keep the best");
  command
      .add_option_function<std::string>(
          "--max-latency",
          [&options](const std::string& text) {
            options.max_latency = parse_duration(text, "--max-latency");
          },
          "To predict one row on this machine, such as 50us")
      ->type_name("TIME");
  command
      .add_option_function<std::string>(
          "--max-size",
          [&options](const std::string& text) { options.max_size = parse_max_size(text); },
          "Of the model file, such as 500KB")
      ->type_name("SIZE");
}

void add_validation_options(CLI::App& command, FitRequest& request) {
  FitOptions& options = request.options;
  command.option_defaults()->group("Validation");
  command
      .add_option("--folds", options.folds,
                  "Folds, or 1 for a holdout (default: by size and budget)")
      ->type_name("N");
  command.add_option("--validation", request.validation, "Validate on this table")
      ->type_name("TABLE");
  command.add_option("--group", options.group, "Keep the rows that share a value in one fold")
      ->type_name("COL");
  command.add_option("--order-by", options.order_by, "Validate on the latest rows by this column")
      ->type_name("COL");
  command.add_flag("--refit", options.refit,
                   "Save fits on all rows, not the average of the folds' fits");
}

void add_search_options(CLI::App& command, TuneOptions& tuning) {
  command.option_defaults()->group("Search");
  add_choice<Method>(command, "--method", tuning.method, "How to search (default: bohb)");
  add_pairs(
      command, "--search", "NAME=VALUES",
      [&tuning](const std::string& name, const std::string& values) {
        tuning.search[name] = values;
      },
      "Vary only what is named: LOW:HIGH, LOW:HIGH:log, A,B,C or default");
  command.add_option("--trials", tuning.trials, "How many (default: 100, or until --time)")
      ->type_name("N");
  add_choice<Fidelity>(command, "--fidelity", tuning.fidelity,
                       "What BOHB's cheap trials have less of");
  command
      .add_option("--run", tuning.run,
                  "Where trials are recorded, and resumed from (default: --out, ending in .run)")
      ->type_name("FOLDER");
}

}  // namespace

void add_fit_options(CLI::App& command, FitRequest& request) {
  FitOptions& options = request.options;
  command.add_option("table", request.table, "CSV, TSV, ARFF, Parquet or Feather")
      ->type_name("")
      ->required();
  command.add_option("--target", options.target, "The column to predict")->type_name("COL");
  command.add_option("--out", request.out, "Where to save the model")
      ->type_name("FILE")
      ->capture_default_str();
  command
      .add_option_function<std::string>(
          "--time", [&options](const std::string& text) { options.time = parse_duration(text); },
          "A limit such as 30s or 5m (default: a fixed amount of work)")
      ->type_name("TIME");
  CLI::Option* test = command
                          .add_option("--test", request.test,
                                      "Predict this table, and score it if it has the target")
                          ->type_name("TABLE");
  command
      .add_option("--predictions", request.predictions, "Write the test table's predictions here")
      ->type_name("FILE")
      ->needs(test);
  command.add_option("--oof", request.oof, "Write out-of-fold predictions of the table here")
      ->type_name("FILE");
  add_csv_options(command, request.csv);
  if (!request.tuning) {
    command.add_option("--from", request.from, "Fit this model's recipe again, with no search")
        ->type_name("MODEL");
    command.add_flag("--dry-run", request.dry_run,
                     "Show how the table is read and what would be fitted");
  }
  add_threads_option(command, options.threads);
  add_memory_option(command, options.memory);
  command.add_option("--seed", options.seed, "Of the folds and the trials")
      ->type_name("N")
      ->capture_default_str();
  command.add_flag("--json", request.json, "Print one JSON object");
  add_task_options(command, options);
  add_model_options(command, request);
  if (request.tuning) add_search_options(command, *request.tuning);
  add_validation_options(command, request);
  add_reading_options(command, request.read, options.spelling);
}

}  // namespace priorfit::cli
