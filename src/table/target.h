#pragma once

#include <cstddef>

#include <string>

#include "priorfit/fit.h"
#include "priorfit/schema.h"
#include "priorfit/table.h"

namespace priorfit {

/// Guesses the task, unless the options say so, and lists the classes.
TargetSchema infer_target(const Table& table, const FitOptions& options, const WarningSink& warn);

/// The position of the class that a user named in `option`.
size_t find_class(const TargetSchema& target, const std::string& label, std::string_view option);
/// The same, of a binary task.
size_t find_positive_class(const TargetSchema& target, const std::string& label);

}  // namespace priorfit
