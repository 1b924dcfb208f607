#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "priorfit/fit.h"

namespace priorfit {

enum class Method : uint8_t { kBohb, kTpe, kRandom, kGrid };
/// What BOHB's cheap trials have less of: rounds, trees or epochs; or training rows.
enum class Fidelity : uint8_t { kSteps, kRows };

/// docs/tuning.md describes each option under the same name. Of a fit's options, `params` are held
/// fixed, and `portfolio` and `k` name configs to try first.
struct TuneOptions {
  Method method = Method::kBohb;
  /// If there are any, only these vary: "LOW:HIGH", "LOW:HIGH:log", "A,B,C", or "default".
  std::map<std::string, std::string> search;
  std::optional<size_t> trials;
  std::optional<Fidelity> fidelity;  ///< By default steps, if the family has any.
  /// A folder that records the trials, and from which a repeated call resumes. Empty for none.
  std::filesystem::path run;
};

struct TuneRecord {
  Params params;        ///< As proposed, before a low fidelity shortened them.
  double fidelity = 1;  ///< The share of a whole trial.
  TrialReport report;
  bool resumed = false;  ///< Whether it was found in the run folder.
};

struct Tuned {
  Model model;
  std::vector<TuneRecord> trials;
  /// Of the best trial at the highest fidelity that was reached.
  Params best_params;
};

/// Searches one family's hyperparameters, and blends the best trials as `fit` does. Throws
/// InputError.
Tuned tune(const Table& table, const FitOptions& options, const TuneOptions& tuning = {},
           const FitHooks& hooks = {});

}  // namespace priorfit
