#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "table/table_bytes.h"

namespace priorfit::cli {
namespace {

namespace fs = std::filesystem;

/// Becomes `python -m priorfit`. A build folder has a launcher beside the program, for its own copy
/// of the package.
[[noreturn]] void hand_over(const std::string& command, std::vector<std::string> words) {
  const fs::path launcher = fs::read_symlink("/proc/self/exe").replace_filename("priorfit-python");
  words.insert(words.begin(), {fs::exists(launcher) ? launcher.string() : "python3", "-P", "-m",
                               "priorfit", command});
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments.front(), arguments.data());
  throw std::system_error(errno, std::generic_category(),
                          command + " needs python3, with the priorfit package");
}

void add_reader(CLI::App& app) {
  struct Request {
    std::string table;
    ReadOptions read{.warn = warn};
    Spelling unused;
  };
  const auto request = std::make_shared<Request>();
  CLI::App& command = *app.add_subcommand("read-for-python")->group("");
  command.add_option("table", request->table)->required();
  add_reading_options(command, request->read, request->unused);
  command.callback(
      [request] { write_table_bytes(read_table(request->table, request->read), print); });
}

}  // namespace

void add_python_commands(CLI::App& app) {
  for (const auto& [name, help] :
       {std::pair("compare", "Find which model is really better on some tables"),
        std::pair("report", "Write a page about a model or a run"),
        std::pair("meta", "Select portfolios on synthetic tables")}) {
    CLI::App* command = app.add_subcommand(name, help);
    command->prefix_command()->set_help_flag();
    command->callback([command] { hand_over(command->get_name(), command->remaining()); });
  }
  add_reader(app);
}

}  // namespace priorfit::cli
