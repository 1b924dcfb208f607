#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "metrics/metrics.h"
#include "model/readout.h"
#include "search/schedule.h"
#include "search/setup.h"

namespace priorfit {

/// All that is decided on the validation rows once the trials have ended.
struct Verdict {
  std::vector<double> weights;  ///< One per candidate.
  std::optional<Calibration> calibration;
  std::vector<double> class_factors;

  /// From the candidates' predictions for any rows.
  Matrix apply(std::span<const Matrix* const> candidates) const;
};

/// Decides among the trials that have snapshots. It borrows the setup and the results.
class Jury {
 public:
  /// Throws if no trial gave a model.
  Jury(Setup& setup, std::span<TrialResult> results);

  /// The best first.
  std::span<TrialResult* const> candidates() const { return ranked_; }
  std::span<const Matrix* const> predictions() const { return predictions_; }

  /// Blends; then calibrates a classifier and tunes its threshold, where held-out rows show a gain.
  /// The members' loads add up to `capacity` at most, unless the least is more.
  Verdict decide(double capacity) const;
  /// How much better that verdict looks on the validation rows than it will on new ones.
  double optimism() const;

 private:
  Verdict decide(Outcomes rows, std::span<const Matrix* const> predictions, double capacity) const;
  std::vector<double> select(Outcomes rows, std::span<const Matrix* const> predictions,
                             double capacity) const;
  double loss_of(const Verdict& verdict, Outcomes rows,
                 std::span<const Matrix* const> predictions) const;
  double shortlist_optimism(double noise) const;

  Setup* setup_;
  std::span<TrialResult> results_;
  std::vector<TrialResult*> ranked_;
  std::vector<const Matrix*> predictions_;
  std::vector<double> loads_;
  double deadline_;
};

}  // namespace priorfit
