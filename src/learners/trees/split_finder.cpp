#include "learners/trees/split_finder.h"

#include <algorithm>
#include <utility>

#include "learners/trees/kernels/row_search.h"
#include "learners/trees/level_search.h"
#include "learners/trees/row_shares.h"

namespace priorfit {
namespace {

/// Products of two such values must stay within a float's range.
float bounded(double value) { return static_cast<float>(std::min(value, 0x1p60)); }

}  // namespace

void SplitFinder::begin_tree(const TreeJob& job) {
  job_ = job;
  const TreeParams& params = *job.params;
  const auto [gradient_units, hessian_units] = job.units;
  penalty_ = {.l1 = bounded(params.lambda_l1 * gradient_units),
              .l2 = bounded(params.lambda_l2 * hessian_units)};
  set_penalty_ = {.l1 = penalty_.l1,
                  .l2 = bounded((params.lambda_l2 + params.cat_l2) * hessian_units)};
  smoothing_ = bounded(params.cat_smooth * hessian_units);
  min_gain_ = bounded(params.min_gain_to_split * gradient_units * gradient_units / hessian_units);
  min_hessian_ = std::max(1.0, params.min_sum_hessian_in_leaf * hessian_units);

  plan_.draw(*job.data, params, *job.random);
  const size_t leaves = job.recode ? 1 : std::min(params.num_leaves, job.rows.size());
  histograms_.reset(plan_.slots(), leaves);
  least_.resize(round_up(job.data->columns.size(), kVectorBytes));
  most_.resize(least_.size());
  if (params.extra_trees) {
    const ColumnLanes columns = plan_.lanes();
    std::copy_n(columns.tests, columns.size, offered_.reserve((leaves + 1) * columns.size));
    lanes_.reserve((2 + 2 * job.pool->size()) * columns.size);
  }
}

void SplitFinder::search_root(Leaf& root) {
  if (job_.recode) {
    search_alone(root);
    return;
  }
  if (may_split(root)) build_histogram(root, histogram_columns(root), nullptr);
  search(root);
}

void SplitFinder::search_children(Leaf& left, Leaf& right) {
  if (job_.recode) {
    search_alone(left);
    search_alone(right);
    return;
  }
  if (job_.params->extra_trees) {
    std::copy_n(offered_tests(left), plan_.lanes().size, offered_tests(right));
  }
  Gradient* parent = std::exchange(left.histogram, nullptr);
  const bool left_is_smaller = left.rows.size() < right.rows.size();
  Leaf& smaller = left_is_smaller ? left : right;
  Leaf& larger = left_is_smaller ? right : left;
  larger.histogram = parent;
  if (may_split(larger)) {
    const std::span<const HistogramColumn> columns = histogram_columns(larger);
    build_histogram(smaller, columns, parent);
    if (parent == nullptr) build_histogram(larger, columns, nullptr);
  }
  search(smaller);
  search(larger);
}

void SplitFinder::search_alone(Leaf& leaf) {
  leaf.gain = 0;
  const float factor = may_split(leaf) ? job_.recode(leaf) : 0;
  if (factor == 0) return;
  find_bin_ranges(row_set(leaf), job_.data->columns.size(), least_.data(), most_.data());
  plan_.draw_varying(*job_.data, *job_.params, least_, most_, *job_.random);
  job_.work->planned += job_.data->columns.size() + kVectorLanes;
  histograms_.reset(plan_.slots(), 1);
  build_histogram(leaf, histogram_columns(leaf), nullptr);
  search(leaf);
  histograms_.release(leaf.histogram);
  leaf.gain *= factor;
}

void SplitFinder::draw_tests_within(const Leaf& leaf, const LaneTests& tests) {
  const ColumnLanes columns = plan_.lanes();
  Random& random = *job_.random;
  std::fill_n(tests.span, tests.size, -1);
  std::fill_n(tests.low, tests.size, 0);
  for (size_t j = 0; j < tests.size; ++j) {
    if (columns.tests[j] == 0) continue;
    if (columns.one_hot[j] != 0) {
      tests.low[j] = job_.data->by_column.column(j)[leaf.rows[random.below(leaf.rows.size())]];
      tests.span[j] = 0;
    } else {
      tests.span[j] = static_cast<int32_t>(least_[j] + random.below(most_[j] - least_[j]));
    }
  }
}

bool SplitFinder::may_split(const Leaf& leaf) const {
  const TreeParams& params = *job_.params;
  return leaf.rows.size() >= std::max<size_t>(2, 2 * params.min_data_in_leaf) &&
         (params.max_depth == 0 || leaf.depth < params.max_depth);
}

bool SplitFinder::scans_histogram(const Leaf& leaf) const {
  return !job_.params->extra_trees && leaf.rows.size() > plan_.small_leaf();
}

std::span<const HistogramColumn> SplitFinder::histogram_columns(const Leaf& leaf) const {
  return scans_histogram(leaf) ? plan_.histogram_columns() : plan_.grouped();
}

RowSet SplitFinder::row_set(const Leaf& leaf) const {
  constexpr size_t kCacheBytes = size_t{2} << 20U;
  return {.rows = leaf.rows,
          .bins = job_.data->by_row.data(),
          .stride = job_.data->row_stride,
          .flags = job_.data->flags.data(),
          .flag_stride = job_.data->flag_stride,
          .gradients = job_.gradients,
          .prefetch = job_.data->by_row.size() > kCacheBytes};
}

SplitRules SplitFinder::rules_for(const Leaf& leaf) const {
  // Histograms hold no counts: as in LightGBM, a share of the Hessian stands for that of the rows.
  const double share = (static_cast<double>(job_.params->min_data_in_leaf) - 0.5) /
                       static_cast<double>(leaf.rows.size());
  const double min_hessian = std::max(min_hessian_, share * hessian_of(leaf.total));
  constexpr float kRoundingMargin = 1 + 1e-6F;
  return {.total = leaf.total,
          .penalty = penalty_,
          .min_hessian = static_cast<int32_t>(std::min(min_hessian, 0x1p31 - 1)),
          .score_to_beat = penalty_.score(leaf.total) * kRoundingMargin + min_gain_};
}

uint8_t* SplitFinder::offered_tests(const Leaf& leaf) const {
  return offered_.data() + (job_.recode ? 0 : leaf.number * plan_.lanes().size);
}

void SplitFinder::build_histogram(Leaf& leaf, std::span<const HistogramColumn> columns,
                                  Gradient* parent) {
  if (columns.empty()) return;
  leaf.histogram = histograms_.acquire();
  job_.work->tallied +=
      histograms_.build(row_set(leaf), columns, leaf.histogram, parent, *job_.pool);
  job_.work->slots += plan_.slots() - columns.front().first_slot;
}

void SplitFinder::search(Leaf& leaf) {
  leaf.gain = 0;
  if (may_split(leaf)) {
    const SplitRules rules = rules_for(leaf);
    ++job_.work->leaves;
    if (job_.params->extra_trees) {
      leaf.split = search_random_tests(leaf, rules);
    } else if (scans_histogram(leaf)) {
      leaf.split = search_histogram(leaf, rules);
    } else {
      leaf.split = best_row_split(row_set(leaf), plan_.lanes(), rules);
      job_.work->lane_tests += leaf.rows.size() * (leaf.rows.size() + 8) * plan_.lanes().size;
    }
    leaf.by_set = false;
    search_levels(leaf, rules);
    if (leaf.split.score > 0) leaf.gain = leaf.split.score - penalty_.score(leaf.total);
  }
  if (leaf.gain <= 0 || histogram_columns(leaf).empty() || histograms_.scarce()) {
    histograms_.release(leaf.histogram);
  }
}

SplitChoice SplitFinder::search_histogram(const Leaf& leaf, const SplitRules& rules) {
  job_.work->slots += plan_.ranged_slots();
  const SlotChoice best =
      best_slot(leaf.histogram, plan_.ranged_slots(), plan_.with_missing(), rules);
  if (best.score == 0) return {};
  const HistogramColumn& column = plan_.owner_of(best.slot);
  // A slot of padding repeats the last bin's sum, and ties go to the earlier slot.
  const auto bin = static_cast<uint8_t>(best.slot - column.first_slot);
  const uint8_t low = column.cumulative ? static_cast<uint8_t>(best.missing_right) : bin;
  return {.score = best.score,
          .column = static_cast<uint16_t>(column.column),
          .range = {.low = low, .span = static_cast<uint8_t>(bin - low)},
          .left = leaf.histogram[best.slot] -
                  (best.missing_right ? leaf.histogram[column.first_slot] : 0)};
}

SplitChoice SplitFinder::search_random_tests(const Leaf& leaf, const SplitRules& rules) {
  // As in LightGBM, a column whose test gains nothing is not offered again below this leaf.
  ColumnLanes columns = plan_.lanes();
  columns.tests = offered_tests(leaf);
  const size_t size = columns.size;
  const LaneTests tests{.size = size, .low = lanes_.data(), .span = lanes_.data() + size};
  if (job_.recode) {
    draw_tests_within(leaf, tests);
  } else {
    draw_tests(columns, job_.random->next32(), tests);
  }

  int32_t* sums = lanes_.data() + 2 * size;
  const RowSet rows = row_set(leaf);
  const RowShares shares(leaf.rows.size(), size / 8, *job_.pool);
  shares.run([&](size_t share, size_t begin, size_t end) {
    sum_passing_rows(rows.part(begin, end), tests, sums + share * 2 * size);
  });
  for (size_t share = 1; share < shares.count(); ++share) {
    for (size_t i = 0; i < 2 * size; ++i) sums[i] += sums[share * 2 * size + i];
  }
  job_.work->lane_tests += (leaf.rows.size() + 8) * size;
  return best_test(tests, sums, rules, offered_tests(leaf));
}

void SplitFinder::search_levels(Leaf& leaf, SplitRules rules) {
  if (leaf.rows.size() + 1 < 2 * job_.params->min_data_per_group) return;
  rules.penalty = set_penalty_;
  for (const HistogramColumn& column : plan_.grouped()) {
    rules.score_to_beat = std::max(rules.score_to_beat, leaf.split.score);
    const LevelChoice choice = best_level_set(
        {leaf.histogram + column.first_slot, column.slots},
        {.split = rules, .smoothing = smoothing_, .rows = leaf.rows.size(), .params = job_.params},
        *job_.random);
    job_.work->level_slots += column.slots;
    if (choice.score == 0) continue;
    leaf.split = {
        .score = choice.score, .column = static_cast<uint16_t>(column.column), .left = choice.left};
    leaf.by_set = true;
    leaf.set = choice.set;
  }
}

}  // namespace priorfit
