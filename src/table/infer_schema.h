#pragma once

#include "base/thread_pool.h"
#include "priorfit/fit.h"
#include "priorfit/schema.h"
#include "priorfit/table.h"

namespace priorfit {

/// Types every column but the target. Throws InputError if none is usable.
Schema infer_schema(const Table& table, TargetSchema target, const FitOptions& options,
                    ThreadPool& pool);

}  // namespace priorfit
