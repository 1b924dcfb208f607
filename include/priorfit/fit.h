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
  bool classify = false;  ///< Rules out regression, and leaves the number of classes open.

  std::string model = "auto";
  Params params;        ///< If any are given, just this configuration is fitted.
  Portfolio portfolio;  ///< Empty: the built-in one.
  std::optional<size_t> k;
  Rule rule = Rule::kEnsemble;
  std::filesystem::path experts;  ///< That choose a text model's tier. Empty: the built-in ones.
  /// Fit this model's members again, with their weights, in place of any search. It also gives the
  /// target, column types, metric and validation, where those are not set here.
  std::optional<Model> from;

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
  /// Bytes that the whole process may hold. The container's and the machine's limits always apply.
  std::optional<size_t> memory;

  /// Seconds that the model may take to predict one row. It is timed on this machine.
  std::optional<double> max_latency;
  std::optional<size_t> max_size;  ///< Bytes of the model file.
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
  /// Takes the blend's out-of-fold predictions, one for each row of the table; NaN for a row that
  /// was never validated. Setting it makes a fit choose folds where it would choose a holdout.
  std::function<void(Predictions)> on_oof;
  /// Is told, on any thread, of columns that the fit will not read again: see `Table::discard`.
  std::function<void(const Column&)> on_column_read;
};

/// Fits a portfolio on `table` and blends it. Throws InputError on unusable data or options.
Model fit(const Table& table, const FitOptions& options, const FitHooks& hooks = {});

/// What a fit would do.
struct FitPlan {
  Schema schema;
  size_t rows = 0;  ///< That it would learn from.
  std::string metric;
  std::string validation;  ///< The split, in words.
  std::string budget;      ///< In words.
  Portfolio configs;       ///< The first few, before any is adapted to the budget.
  std::vector<std::string> leaks;
};

/// Types, checks and splits the table as `fit` does, and fits nothing.
FitPlan dry_run(const Table& table, const FitOptions& options, const FitHooks& hooks = {});

}  // namespace priorfit
