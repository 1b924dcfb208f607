#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "cli/commands.h"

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

}  // namespace

void add_python_commands(CLI::App& app) {
  CLI::App* meta = app.add_subcommand("meta", "Select portfolios on synthetic tables");
  meta->prefix_command()->set_help_flag();
  meta->callback([meta] { hand_over(meta->get_name(), meta->remaining()); });
}

}  // namespace priorfit::cli
