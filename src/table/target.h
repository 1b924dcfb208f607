#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "priorfit/model.h"
#include "priorfit/schema.h"
#include "priorfit/table.h"

namespace priorfit {

constexpr size_t kMaxClasses = 1000;

/// Guesses the task, unless `task` says so, and lists the classes.
TargetSchema infer_target(const Table& table, const Column& column, std::optional<Task> task,
                          const Spelling& hints, const WarningSink& warn);

/// The position of the class that a user named as positive.
size_t find_positive_class(const TargetSchema& target, const std::string& label);

}  // namespace priorfit
