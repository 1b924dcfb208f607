#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "learners/learner.h"
#include "learners/targets.h"

namespace priorfit {

/// One fold's model at one point of a path.
struct PathPoint {
  StagePtr input;
  std::variant<Linear, KernelMachine> model;  ///< Its readout holds only the intercepts.
  Matrix scores;                              ///< Of the validation rows, without the intercepts.
  double row_work = 0;
};

/// One fold's fits along a path, such as ever weaker penalties, each starting from the last.
class FoldPath {
 public:
  virtual ~FoldPath() = default;
  /// Nothing if `stop` came first.
  virtual std::optional<PathPoint> fit(size_t round, const StopSignal& stop) = 0;
  virtual double work() const = 0;
};

struct PathRules {
  size_t rounds = 1;
  size_t patience = 1;  ///< Rounds without a gain that end the path.
  Readout readout;      ///< From scores to predictions.
  /// Whether the scores are margins, whose readout is fitted on the validation rows.
  bool margins = false;
};

/// Takes all folds along a path in step, and keeps the point of the lowest pooled loss.
class PathTrial final : public Trial {
 public:
  PathTrial(const Problem& problem, std::vector<std::unique_ptr<FoldPath>> paths, PathRules rules);

  size_t begin_step(double /*work*/) override { return paths_.size(); }
  void run_task(size_t task, const StopSignal& stop) override;
  void end_step() override;

  bool finished() const override {
    return cut_short_ || rounds_ == rules_.rounds || rounds_ >= gained_at_ + rules_.patience;
  }
  bool has_model() const override { return !best_.empty(); }
  double work() const override;
  double row_work() const override;
  Snapshot snapshot() const override;

 private:
  const Split* split_;
  std::vector<std::unique_ptr<FoldPath>> paths_;
  PathRules rules_;
  Labels labels_;
  Judge judge_;
  std::vector<std::optional<PathPoint>> latest_;
  std::vector<double> seconds_;  ///< Of each fold's last fit.
  std::atomic<bool> cut_short_ = false;
  size_t rounds_ = 0;
  size_t gained_at_ = 0;

  std::vector<PathPoint> best_;
  Readout readout_;
  Matrix predictions_;
  double loss_ = 0;
  size_t best_rounds_ = 0;
};

}  // namespace priorfit
