#pragma once

#include <CLI/CLI.hpp>

// Each function adds a subcommand to the program, and runs it when the command line names it.
namespace priorfit::cli {

void add_fit(CLI::App& app);
void add_tune(CLI::App& app);
void add_predict(CLI::App& app);
void add_evaluate(CLI::App& app);
void add_explain(CLI::App& app);
void add_inspect(CLI::App& app);
void add_export(CLI::App& app);
/// Those that the Python package runs, and the one with which it reads files.
void add_python_commands(CLI::App& app);

}  // namespace priorfit::cli
