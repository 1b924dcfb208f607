#pragma once

#include <arrow/result.h>
#include <arrow/status.h>

#include <new>
#include <string_view>
#include <utility>

#include "base/error.h"

namespace priorfit {

/// Turns Arrow's failure to read `source` into an exception.
inline void check(const arrow::Status& status, std::string_view source) {
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  if (!status.ok()) reject("cannot read {}: {}", source, status.message());
}

template <typename T>
T check(arrow::Result<T> result, std::string_view source) {
  check(result.status(), source);
  return std::move(result).ValueUnsafe();
}

}  // namespace priorfit
