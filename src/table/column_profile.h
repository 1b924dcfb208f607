#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "priorfit/schema.h"
#include "priorfit/table.h"

// What a model keeps of the values of each column, and the use of it.
namespace priorfit {

constexpr size_t kColumnQuantiles = 32;

/// Sets the column's quantiles and range from its first feature.
void profile_column(std::span<const double> values, ColumnSchema& column);

/// The cell that would give `value` as the column's first feature.
std::string spell_feature(const ColumnSchema& column, double value);

/// Made-up rows in which each used column runs through its quantiles, in an order of its own. Texts
/// are empty. Throws InputError if the schema has no quantiles.
Table typical_rows(const Schema& schema, size_t rows, uint64_t seed);

}  // namespace priorfit
