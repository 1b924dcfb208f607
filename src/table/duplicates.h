#pragma once

#include <cstdint>
#include <vector>

#include "table/dataset.h"

namespace priorfit {

/// A group for each row, shared by exact duplicates (same features and target), so that no row is
/// validated on its own copy.
///
/// Empty if there are none, or if the table has so few distinct rows that new data will repeat them
/// too: recalling a row is then a skill, and validation should reward it.
std::vector<uint32_t> group_duplicates(const Dataset& data);

}  // namespace priorfit
