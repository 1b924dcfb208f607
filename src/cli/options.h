#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <initializer_list>

#include <string>
#include <string_view>

#include "io/result_csv.h"
#include "priorfit/io.h"
#include "priorfit/model.h"
#include "table/choices.h"

// Options and checks that several commands share.
namespace priorfit::cli {

/// Adds an option that takes one of the words for `Choice`.
template <typename Choice, typename Value>
CLI::Option* add_choice(CLI::App& command, const std::string& option, Value& value,
                        const std::string& help) {
  const auto assign = [&value, option](const std::string& word) {
    value = parse_choice<Choice>(option, word);
  };
  return command.add_option_function<std::string>(option, assign, help)
      ->type_name(list_choices<Choice>());
}

/// --separator, --encoding, --decimal and --date-order.
void add_reading_options(CLI::App& command, ReadOptions& read, Spelling& spelling);

/// The reading options and --threads. Warnings go to standard error.
void add_prediction_options(CLI::App& command, ReadOptions& read, PredictOptions& predict);

CLI::Option* add_threads_option(CLI::App& command, int& threads);
void add_memory_option(CLI::App& command, std::optional<size_t>& memory);
/// --keep and --verbatim.
void add_csv_options(CLI::App& command, CsvOptions& csv);

/// Throws InputError if `output` cannot be written, or is one of the `others`.
void check_output(const std::filesystem::path& output,
                  std::initializer_list<std::string_view> others);

/// Throws InputError if the name promises a format that results do not have.
void check_result_name(const std::filesystem::path& output);

}  // namespace priorfit::cli
