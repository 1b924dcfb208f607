#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/text.h"
#include "priorfit/io.h"
#include "priorfit/model.h"

// Options and checks that several commands share.
namespace priorfit::cli {

template <typename Choice>
using Choices = std::map<std::string, Choice, std::less<>>;

template <typename Choice>
Choices<Choice> choices_of(std::initializer_list<Choice> values) {
  Choices<Choice> choices;
  for (const Choice value : values) choices.emplace(name_of(value), value);
  return choices;
}

template <typename Choice>
std::string names_of(const Choices<Choice>& choices) {
  std::string names;
  for (const auto& choice : choices) names += (names.empty() ? "" : "|") + choice.first;
  return names;
}

template <typename Choice>
Choice choose(const Choices<Choice>& choices, std::string_view option, std::string_view word) {
  const auto found = choices.find(fold_case(word));
  if (found == choices.end())
    reject("{} takes {}, not '{}'", option, names_of(choices), printable(word));
  return found->second;
}

/// Adds an option that takes one of a few words.
template <typename Value, typename Choice>
CLI::Option* add_choice(CLI::App& command, const std::string& option, Value& value,
                        const Choices<Choice>& choices, const std::string& help) {
  const auto assign = [&value, choices, option](const std::string& word) {
    value = choose(choices, option, word);
  };
  return command.add_option_function<std::string>(option, assign, help)
      ->type_name(names_of(choices));
}

/// --separator, --encoding, --decimal and --date-order.
void add_reading_options(CLI::App& command, ReadOptions& read, Spelling& spelling);

/// The reading options and --threads. Warnings go to standard error.
void add_prediction_options(CLI::App& command, ReadOptions& read, PredictOptions& predict);

CLI::Option* add_threads_option(CLI::App& command, int& threads);
CLI::Option* add_verbatim_flag(CLI::App& command, bool& verbatim);

/// Throws InputError if `output` cannot be written, or is one of the `others`.
void check_output(const std::filesystem::path& output,
                  std::initializer_list<std::string_view> others);

}  // namespace priorfit::cli
