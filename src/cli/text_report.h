#pragma once

#include <cstddef>
#include <string>

#include "priorfit/evaluate.h"
#include "priorfit/model.h"
#include "priorfit/schema.h"
#include "priorfit/tune.h"

// Results as text for people.
namespace priorfit::cli {

/// The task and each column's type, with the reasons.
std::string schema_text(const Schema& schema);

/// The blend's members and the best other trials, to `rows` in all, then the validation loss.
std::string leaderboard_text(const FitReport& report, size_t rows);

/// Every hyperparameter of each member.
std::string members_text(const FitReport& report);
std::string tuning_text(const Tuned& tuned);

/// `title` is the kind of rows, such as "Test".
std::string evaluation_text(std::string_view title, const Evaluation& evaluation);

}  // namespace priorfit::cli
