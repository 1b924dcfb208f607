#include "cli/console.h"

#include <fmt/base.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace priorfit::cli {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void warn(const std::string& message) {
  const char* erase_progress_bar = isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "";
  fmt::print(stderr, "{}priorfit: warning: {}\n", erase_progress_bar, message);
}

}  // namespace priorfit::cli
