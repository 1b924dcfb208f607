#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "priorfit/config.h"
#include "priorfit/model.h"
#include "priorfit/schema.h"
#include "priorfit/table.h"

namespace priorfit {

enum class Rule : uint8_t { kEnsemble, kBest };

/// Everything but `target` has a default. docs/cli.md describes each option under the same name.
struct FitOptions {
  std::string target;
  std::optional<Task> task;
  std::map<std::string, ColumnType> types;  ///< Overrides of inferred column types.
  Spelling spelling;                        ///< Settles cells that can be read in two ways.
  std::optional<std::string> positive;      ///< The positive class of a binary task.
  std::optional<std::string> metric;
  /// The type of the caller's labels, to store with them. Giving it rules out regression.
  std::optional<LabelType> label_type;

  std::string model = "auto";
  Params params;        ///< If any are given, just this configuration is fitted.
  Portfolio portfolio;  ///< Empty: the built-in one.
  std::optional<size_t> k;
  Rule rule = Rule::kEnsemble;
  std::filesystem::path experts;  ///< That choose a text model's tier. Empty: the built-in ones.

  std::optional<size_t> folds;  ///< 1 means a holdout.
  const Table* validation = nullptr;
  std::optional<std::string> group;
  std::optional<std::string> order_by;
  std::optional<std::string> weight;
  bool refit = false;  ///< Deploy fits on all rows in place of the folds' average.

  /// Seconds. Without it the budget is counted in work, and the fit repeats exactly.
  std::optional<double> time;
  int threads = 0;  ///< Zero uses every available core.
  uint64_t seed = 0;
};

struct Progress {
  double fraction = 0;  ///< Of the budget.
  size_t trials = 0;    ///< Ended so far.
  std::optional<double> best_loss;
};

/// A caller's view into a running fit. Callbacks run on the thread that called `fit`.
struct FitHooks {
  std::function<void(const Schema&)> on_schema;
  std::function<void(const Progress&)> on_progress;
  WarningSink warn;
  /// Once this is true, `fit` returns its best model so far, or throws Interrupted if it has none.
  const std::atomic<bool>* stop = nullptr;
  /// A table that the caller will predict next. The fit learns nothing from it, but refuses at once
  /// if it cannot be read, and leaves time for it within `FitOptions::time`.
  const Table* upcoming = nullptr;
};

/// Fits a portfolio on `table` and blends it. Throws InputError on unusable data or options.
Model fit(const Table& table, const FitOptions& options, const FitHooks& hooks = {});

}  // namespace priorfit
