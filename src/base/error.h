#pragma once

#include <fmt/format.h>

#include <utility>

#include "priorfit/error.h"

namespace priorfit {

/// Throws InputError with a formatted message.
template <typename... Args>
[[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace priorfit
