#include <fmt/base.h>

#include <csignal>
#include <exception>
#include <new>

#include "cli/commands.h"
#include "priorfit/error.h"

namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

int fail(int status, const char* message) {
  fmt::print(stderr, "priorfit: error: {}\n", message);
  return status;
}

int run(int argc, char** argv) {
  CLI::App app("Fits an accurate model to a table in seconds.", "priorfit");
  app.set_version_flag("--version", "priorfit " PRIORFIT_VERSION);
  app.require_subcommand(1);
  priorfit::cli::add_fit(app);
  priorfit::cli::add_tune(app);
  priorfit::cli::add_predict(app);
  priorfit::cli::add_evaluate(app);
  priorfit::cli::add_explain(app);
  priorfit::cli::add_inspect(app);
  priorfit::cli::add_export(app);
  priorfit::cli::add_python_commands(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadInput;
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  // A write past a limit on file sizes then fails, as on a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    return run(argc, argv);
  } catch (const priorfit::InputError& error) {
    return fail(kBadInput, error.what());
  } catch (const std::bad_alloc&) {
    return fail(kFailed, "out of memory");
  } catch (const std::exception& error) {
    return fail(kFailed, error.what());
  }
}
