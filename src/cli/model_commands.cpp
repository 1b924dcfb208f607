#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/json_report.h"
#include "cli/options.h"
#include "cli/text_report.h"
#include "io/prediction_csv.h"
#include "io/prediction_npy.h"
#include "priorfit/priorfit.h"

// The commands that use a saved model.
namespace priorfit::cli {
namespace {

/// Their command lines; each uses a part.
struct Request {
  std::string model;
  std::string table;
  std::string out;
  std::vector<std::string> keep;
  ReadOptions read{.warn = warn};
  EvaluateOptions options;
  bool verbatim = false;
  bool json = false;
};

std::pair<CLI::App&, Request&> add_command(CLI::App& app, const std::string& name,
                                           const std::string& help, void (*run)(const Request&)) {
  CLI::App& command = *app.add_subcommand(name, help);
  const auto request = std::make_shared<Request>();
  command.add_option("model", request->model, "A file saved by fit")->type_name("")->required();
  command.callback([request, run] { run(*request); });
  return {command, *request};
}

void add_table_options(CLI::App& command, Request& request) {
  command.add_option("table", request.table, "CSV, TSV, Parquet or Feather; - for standard input")
      ->type_name("")
      ->required();
  add_prediction_options(command, request.read, request.options.predict);
}

void run_predict(const Request& request) {
  const Model model = load(request.model);
  const std::unique_ptr<TableStream> stream = open_table(request.table, request.read);
  std::optional<AtomicFile> file;
  if (!request.out.empty()) {
    check_output(request.out, {request.model, request.table});
    file.emplace(request.out);
  }
  PredictionCsv csv(model.schema().target, request.keep, request.verbatim);
  PredictionNpy npy(model.schema().target);
  const bool numpy = names_npy(request.out);
  if (numpy && !request.keep.empty()) reject("a .npy file holds only numbers, so --keep needs CSV");
  const auto write = [&](const Table& batch, const Predictions& predictions) {
    if (numpy) {
      npy.add(predictions);
      return;
    }
    const std::string_view lines = csv.format(batch, predictions);
    file ? file->write(lines) : print(lines);
  };
  model.predict(*stream, write, request.options.predict);
  if (file && numpy) file->write(npy.bytes());
  if (file) file->commit();
}

void run_evaluate(const Request& request) {
  const Model model = load(request.model);
  const Evaluation scores =
      evaluate(model, read_table(request.table, request.read), request.options);
  print(request.json ? evaluation_json(scores) : evaluation_text("Test", scores));
}

void run_inspect(const Request& request) {
  const Model model = load(request.model);
  print(request.json ? model_json(model)
                     : schema_text(model.schema()) + members_text(model.report()) +
                           leaderboard_text(model.report(), std::numeric_limits<size_t>::max()));
}

void run_export(const Request& request) {
  export_lightgbm(load(request.model), request.out);
  print(fmt::format("Exported to {}; manifest.json there lists the files and their features\n",
                    request.out));
}

}  // namespace

void add_predict(CLI::App& app) {
  auto [command, request] = add_command(app, "predict", "Predict a table, as CSV", run_predict);
  command
      .add_option("--out", request.out,
                  "Where to write: CSV, or FILE.npy (default: standard output)")
      ->type_name("FILE");
  command.add_option("--keep", request.keep, "Columns to copy to the output, separated by commas")
      ->type_name("COLS")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_flag("--keep-empty-rows", request.read.keep_empty_rows,
                   "Predict rows with no values too");
  add_verbatim_flag(command, request.verbatim);
  add_table_options(command, request);
}

void add_evaluate(CLI::App& app) {
  auto [command, request] =
      add_command(app, "evaluate", "Score a model on a table that has the target", run_evaluate);
  command.add_option("--weight", request.options.weight, "A column of row weights")
      ->type_name("COL");
  command
      .add_option("--positive", request.options.positive,
                  "The positive class (default: the model's)")
      ->type_name("LABEL");
  command.add_flag("--json", request.json, "Print one JSON object");
  add_table_options(command, request);
}

void add_inspect(CLI::App& app) {
  auto [command, request] =
      add_command(app, "inspect", "Show a model's columns, members and validation", run_inspect);
  command.add_flag("--json", request.json, "Print one JSON object");
}

void add_export(CLI::App& app) {
  auto [command, request] =
      add_command(app, "export", "Write a model's trees in LightGBM's text format", run_export);
  command.add_option("--out", request.out, "A new folder")->type_name("FOLDER")->required();
}

}  // namespace priorfit::cli
