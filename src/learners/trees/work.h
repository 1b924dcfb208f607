#pragma once

#include <cstddef>

namespace priorfit {

/// What boosting has done, in the quantities that its time is proportional to.
struct BoostingWork {
  size_t row_scores = 0;   ///< Rows times trees: gradients and score updates.
  size_t replayed = 0;     ///< Rows times splits.
  size_t partitioned = 0;  ///< Rows.
  size_t tallied = 0;      ///< Rows times columns.
  size_t slots = 0;        ///< Collected or scanned.
  size_t lane_tests = 0;   ///< Rows times lanes, in searches with no histogram.
  size_t leaves = 0;       ///< Searched.
  size_t level_slots = 0;  ///< Searched in grouped columns.
  size_t planned = 0;      ///< Columns considered by leaves that draw their own.
  size_t line_cells = 0;   ///< Rows times terms of linear leaves.

  /// In the unit of learner.h. The nanoseconds are estimates, scaled to match timed runs.
  double total() const {
    const auto cost = [](size_t count, double nanoseconds) {
      return static_cast<double>(count) * nanoseconds * 1e-9;
    };
    return cost(row_scores, 1) + cost(replayed, 0.008) + cost(partitioned, 0.4) +
           cost(tallied, 0.35) + cost(slots, 0.17) + cost(lane_tests, 0.034) + cost(leaves, 135) +
           cost(level_slots, 2) + cost(planned, 7) + cost(line_cells, 6);
  }
};

}  // namespace priorfit
