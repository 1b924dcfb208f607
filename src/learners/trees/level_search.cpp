#include "learners/trees/level_search.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/simd.h"
#include "learners/trees/kernels/histogram.h"

namespace priorfit {

LevelChoice best_level_set(std::span<const Gradient> levels, const LevelRules& rules,
                           Random& random) {
  const TreeParams& params = *rules.params;
  const SplitRules& split = rules.split;
  // Histograms hold no counts: as in LightGBM, a share of the Hessian stands for that of the rows.
  const double hessian_per_row = hessian_of(split.total) / static_cast<double>(rules.rows);
  const auto hessian_for = [&](double rows) {
    return static_cast<int32_t>(std::clamp((rows - 0.5) * hessian_per_row, 1.0, 0x1p31 - 1));
  };
  const int32_t group_hessian = hessian_for(static_cast<double>(params.min_data_per_group));
  const int32_t least_right = std::max(split.min_hessian, group_hessian);

  std::array<int32_t, kMaxBins + kVectorLanes> order;
  const size_t ranked =
      rank_levels(levels, hessian_for(std::ceil(params.cat_smooth)), rules.smoothing, order.data());
  size_t largest_set = std::min(params.max_cat_threshold, (ranked + 1) / 2);
  size_t smallest_set = 1;
  if (params.extra_trees && largest_set > 0) {
    smallest_set = largest_set = 1 + random.below(largest_set);
  }
  const auto level_at = [&](bool from_top, size_t i) {
    return static_cast<uint8_t>(order[from_top ? ranked - 1 - i : i]);
  };

  LevelChoice best;
  float score_to_beat = split.score_to_beat;
  size_t best_size = 0;
  bool best_from_top = false;
  for (const bool from_top : {false, true}) {
    Gradient left = 0;
    int32_t last_tried = 0;
    for (size_t size = 1; size <= largest_set; ++size) {
      left += levels[level_at(from_top, size - 1)];
      if (hessian_of(split.total - left) < least_right) break;
      if (hessian_of(left) < split.min_hessian || hessian_of(left) - last_tried < group_hessian) {
        continue;
      }
      last_tried = hessian_of(left);
      if (size < smallest_set) continue;
      const float score = split.penalty.score(left) + split.penalty.score(split.total - left);
      if (score <= score_to_beat) continue;
      best.score = score_to_beat = score;
      best.left = left;
      best_size = size;
      best_from_top = from_top;
    }
  }
  for (size_t i = 0; i < best_size; ++i) best.set.insert(level_at(best_from_top, i));
  return best;
}

}  // namespace priorfit
