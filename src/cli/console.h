#pragma once

#include <string>
#include <string_view>

namespace priorfit::cli {

/// Writes a result to standard output, and throws if that fails, as on a full disk.
void print(std::string_view text);

/// Writes a line to standard error.
void warn(const std::string& message);

}  // namespace priorfit::cli
