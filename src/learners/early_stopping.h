#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

namespace priorfit {

/// AutoGluon's adaptive rule: the later the best round came, the longer it waits for a better one.
class EarlyStopping {
 public:
  /// The published least patience: 300 rounds, and fewer on over 10,000 training rows.
  static size_t published_patience(size_t rows) {
    return static_cast<size_t>(
        std::clamp(std::round(3e6 / static_cast<double>(rows)), 20.0, 300.0));
  }

  /// With a `least_patience` of zero it never stops early, and the last round counts as the best.
  EarlyStopping(size_t least_patience, size_t max_rounds)
      : least_patience_(least_patience), max_rounds_(max_rounds) {}

  /// Takes the next round's validation loss.
  void record(double loss) {
    ++rounds_;
    if (loss < best_loss_ || least_patience_ == 0) {
      best_loss_ = loss;
      best_rounds_ = rounds_;
    }
  }

  size_t rounds() const { return rounds_; }
  /// How many rounds the best model has.
  size_t best_rounds() const { return best_rounds_; }
  /// Rounds to go if none of them improves.
  size_t rounds_left() const {
    if (least_patience_ == 0) return max_rounds_ - rounds_;
    const double adaptive = std::round(0.3 * (static_cast<double>(best_rounds_) - 1) + 20);
    const size_t patience = std::max(least_patience_, static_cast<size_t>(adaptive));
    return std::min(max_rounds_, best_rounds_ + patience) - rounds_;
  }

 private:
  size_t least_patience_;
  size_t max_rounds_;
  size_t rounds_ = 0;
  size_t best_rounds_ = 0;
  double best_loss_ = std::numeric_limits<double>::infinity();
};

}  // namespace priorfit
