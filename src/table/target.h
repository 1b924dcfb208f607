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

/// Each row's value or class position. NaN where it is missing; the number of classes for a label
/// that the schema lacks.
std::vector<double> read_target(const Table& table, const TargetSchema& target,
                                const Spelling& hints);

/// Whether the table has the target column, with some value in it.
bool is_labelled(const Table& table, const TargetSchema& target);

/// As `read_target`, for scoring. An unknown label among many classes is a rare one that training
/// missed, and gets a warning. Otherwise the file is likelier wrong than the model: InputError.
std::vector<double> read_truth(const Table& table, const TargetSchema& target,
                               const Spelling& hints, const WarningSink& warn);

/// Reads a number or date column, NaN where it is missing. Throws InputError on any other cell.
std::vector<double> read_strictly(const Table& table, const Column& column, ColumnType type,
                                  Spelling spelling, const Spelling& hints);

/// Reads row weights, none of which may be missing or negative.
std::vector<double> read_weights(const Table& table, const std::string& name,
                                 const Spelling& hints);

}  // namespace priorfit
