#pragma once

#include "meta/task.h"

namespace priorfit::meta {

/// TabICL's filter: whether a few shallow extra trees beat the target's mean out of bag, beyond
/// reasonable doubt. It uses all rows.
bool is_learnable(const MetaTask& task, Random& random);

}  // namespace priorfit::meta
