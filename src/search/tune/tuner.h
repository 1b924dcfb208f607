#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "priorfit/tune.h"
#include "search/trial_store.h"

namespace priorfit {

/// Runs a search's trials one at a time, or finds them in its store, and keeps the best.
class Tuner {
 public:
  /// Cheap trials have fewer rows, or else fewer steps. `run` may be empty.
  Tuner(Setup& setup, bool by_rows, const std::filesystem::path& run)
      : setup_(&setup), by_rows_(by_rows), store_(run, setup) {}

  size_t trials() const { return records_.size(); }
  double work() const { return work_; }
  bool over() const;
  std::optional<double> best_loss() const {
    return best_.empty() ? std::nullopt : std::optional(best_.begin()->first.second);
  }

  /// The validation loss; infinite if the trial fails.
  double evaluate(const Config& proposed, double fidelity);
  /// `choice` goes into the model's report.
  Tuned conclude(const std::string& choice = {}) &&;

 private:
  bool is_candidate(const TrialReport& report, double fidelity) const;
  bool leads_its_family(const TrialReport& report) const;
  size_t room() const;
  void keep(TrialResult result, double fidelity);
  std::vector<TrialResult> run(const Config& config, double row_share);

  Setup* setup_;
  bool by_rows_;
  TrialStore store_;
  std::map<std::string, double> losses_;  ///< By key.
  size_t repeats_ = 0;
  double work_ = 0;
  std::vector<TuneRecord> records_;
  std::vector<TrialResult> results_;
  std::multimap<std::pair<double, double>, size_t>
      best_;             ///< The candidates' standings and positions.
  double fidelity_ = 0;  ///< Theirs.
  double reserve_ = 0;   ///< Seconds to save and use their blend.
};

}  // namespace priorfit
