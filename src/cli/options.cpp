#include "cli/options.h"

#include <system_error>

#include "base/files.h"
#include "cli/console.h"

namespace priorfit::cli {

namespace fs = std::filesystem;

void add_reading_options(CLI::App& command, ReadOptions& read, Spelling& spelling) {
  const std::string group = "Reading files";
  const auto set_separator = [&read](const std::string& text) {
    const bool tab = text == "tab" || text == "\\t";
    if (!tab && text.size() != 1) {
      reject("--separator takes one character or 'tab', not '{}'", printable(text));
    }
    read.separator = tab ? '\t' : text[0];
  };
  command
      .add_option_function<std::string>("--separator", set_separator,
                                        "Between cells (default: found from the file)")
      ->type_name("CHAR")
      ->group(group);
  command.add_option("--encoding", read.encoding, "Of text files (default: found from the file)")
      ->type_name("NAME")
      ->group(group);
  add_choice<DecimalMark>(command, "--decimal", spelling.decimal,
                          "The decimal mark, where 1,234 could be either")
      ->group(group);
  add_choice<DateOrder>(command, "--date-order", spelling.date_order,
                        "Month or day first, where 03/04/2026 could be either")
      ->group(group);
}

void add_prediction_options(CLI::App& command, ReadOptions& read, PredictOptions& predict) {
  predict.warn = warn;
  add_threads_option(command, predict.threads);
  add_reading_options(command, read, predict.spelling);
}

CLI::Option* add_threads_option(CLI::App& command, int& threads) {
  return command.add_option("--threads", threads, "Threads to use (default: every core)")
      ->type_name("N");
}

void add_memory_option(CLI::App& command, std::optional<size_t>& memory) {
  command
      .add_option_function<std::string>(
          "--memory", [&memory](const std::string& text) { memory = parse_size(text); },
          "A limit such as 4GB (default: the container's or the machine's)")
      ->type_name("SIZE");
}

void add_csv_options(CLI::App& command, CsvOptions& csv) {
  command.add_option("--keep", csv.keep, "Columns to copy to the output, separated by commas")
      ->type_name("COLS")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_flag("--verbatim", csv.verbatim,
                   "Do not guard text that a spreadsheet would run as a formula");
}

void check_output(const fs::path& output, std::initializer_list<std::string_view> others) {
  const bool device =
      fs::exists(output) && !fs::is_regular_file(output) && !fs::is_directory(output);
  if (device) return;
  const AtomicFile trial_run(output);
  for (const std::string_view name : others) {
    const fs::path other = name == "-" ? "/dev/stdin" : name;
    std::error_code unknown;
    if (!other.empty() && (fs::equivalent(output, other, unknown) ||
                           fs::weakly_canonical(fs::absolute(output)) ==
                               fs::weakly_canonical(fs::absolute(other), unknown))) {
      reject("cannot write {}: this command also uses that file", output.string());
    }
  }
}

void check_result_name(const fs::path& output) {
  for (const char* ending : {".tsv", ".parquet", ".feather", ".arrow", ".xlsx", ".json", ".gz",
                             ".bz2", ".zst", ".zip"}) {
    if (is_word(output.extension().string(), ending)) {
      reject("cannot write {}: results are plain CSV, so the name must not end in {}",
             output.string(), ending);
    }
  }
}

}  // namespace priorfit::cli
