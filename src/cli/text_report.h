#pragma once

#include <cstddef>
#include <string>

#include "priorfit/evaluate.h"
#include "priorfit/explain.h"
#include "priorfit/model.h"
#include "priorfit/schema.h"
#include "priorfit/tune.h"

// Results as text for people.
namespace priorfit::cli {

/// The task and each column's type, with the reasons.
std::string schema_text(const Schema& schema);

std::string plan_text(const FitPlan& plan, const Table& table);

/// The blend's members and the best other trials, to `rows` in all, then the validation loss.
std::string leaderboard_text(const FitReport& report, size_t rows);

/// Every hyperparameter of each member.
std::string members_text(const FitReport& report);
/// What the model holds of its training data, and the leaks that its fit warned of.
std::string retention_text(const Model& model);
std::string tuning_text(const Tuned& tuned);

/// Effects are on the output `shown` or, if none is, on the class that each column moves most.
std::string explanation_text(const TargetSchema& target, std::span<const ColumnExplanation> columns,
                             std::optional<size_t> shown);

/// `title` is the kind of rows, such as "Test".
std::string evaluation_text(std::string_view title, const Evaluation& evaluation);

}  // namespace priorfit::cli
