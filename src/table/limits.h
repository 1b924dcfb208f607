#pragma once

#include <cstddef>

// docs/tables.md states these.
namespace priorfit {

constexpr size_t kMaxRows = 100'000'000;
constexpr size_t kMaxColumns = 100'000;
constexpr size_t kMaxFeatures = 60'000;
constexpr size_t kMaxClasses = 1000;
/// Of a row of a text file too.
constexpr size_t kMaxCellBytes = size_t{64} << 20U;

}  // namespace priorfit
