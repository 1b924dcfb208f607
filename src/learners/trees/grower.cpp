#include "learners/trees/grower.h"

#include <algorithm>

#include "learners/trees/row_shares.h"

namespace priorfit {
namespace {

/// Settles what the training rows leave open about a numeric split, for the sake of new rows.
BinRange generalise(BinRange range, const uint8_t* bins, const Leaf& left, const Leaf& right,
                    const TreeJob& job) {
  size_t last = size_t{range.low} + range.span;
  // Where no row lies between the two sides, cut midway. Many rows seldom leave such a gap.
  constexpr size_t kRowsWorthChecking = 128;
  if (right.rows.size() <= kRowsWorthChecking && last > 0 && !job.params->extra_trees) {
    uint8_t below_next = 255;
    for (const uint32_t row : right.rows) {
      below_next = std::min(below_next, static_cast<uint8_t>(bins[row] - 1));
    }
    if (below_next < 255) last = (last + below_next) / 2;
  }
  // Where no value was ever missing, one that is joins the larger side.
  const bool has_missing = job.data->columns[left.split.column].has_missing;
  const uint8_t low =
      has_missing ? range.low : static_cast<uint8_t>(left.rows.size() < right.rows.size());
  return {.low = low, .span = static_cast<uint8_t>(last - low)};
}

}  // namespace

TreeView TreeGrower::grow(const TreeJob& job) {
  const size_t max_leaves = std::min(job.params->num_leaves, job.rows.size());
  if (rows_.size() < job.rows.size() + kLookahead) {
    rows_.resize(job.data->rows() + kLookahead);
    right_rows_.resize(rows_.size());
  }
  std::ranges::copy(job.rows, rows_.begin());
  splits_.clear();
  sets_.clear();
  queue_.clear();
  finder_.begin_tree(job);
  leaves_.reserve(max_leaves);  // References to leaves must survive new ones.
  leaves_.assign(1, {.rows = std::span(rows_).first(job.rows.size()),
                     .total = job.total,
                     .penalty = finder_.penalty(false)});
  finder_.search_root(leaves_.front());
  enqueue(leaves_.front());

  while (!queue_.empty()) {
    std::ranges::pop_heap(queue_);
    Leaf& leaf = leaves_[queue_.back().second];
    queue_.pop_back();
    split(leaf, job);
    if (leaves_.size() == max_leaves) break;
    finder_.search_children(leaf, leaves_.back());
    enqueue(leaf);
    enqueue(leaves_.back());
  }

  // A tree that found no split adds nothing, as in LightGBM.
  const auto scale = static_cast<float>(job.shrinkage * job.units.hessian / job.units.gradient);
  values_.clear();
  for (const Leaf& leaf : leaves_) {
    values_.push_back(splits_.empty() ? 0 : scale * leaf.penalty.step(leaf.total));
  }
  return {.splits = splits_, .values = values_, .sets = sets_};
}

void TreeGrower::enqueue(const Leaf& leaf) {
  if (leaf.gain <= 0) return;
  queue_.emplace_back(leaf.gain, leaf.number);
  std::ranges::push_heap(queue_);
}

void TreeGrower::split(Leaf& leaf, const TreeJob& job) {
  const SplitChoice& choice = leaf.split;
  const ColumnTest test{.bins = job.data->by_column.column(choice.column),
                        .range = choice.range,
                        .set = leaf.by_set ? &leaf.set : nullptr};
  const size_t passed = partition(leaf.rows, test, *job.pool);
  job.work->partitioned += leaf.rows.size();
  ++leaf.depth;
  leaf.penalty = finder_.penalty(leaf.by_set);
  leaves_.push_back({.number = static_cast<uint16_t>(leaves_.size()),
                     .depth = leaf.depth,
                     .rows = leaf.rows.subspan(passed),
                     .total = leaf.total - choice.left,
                     .penalty = leaf.penalty});
  leaf.rows = leaf.rows.first(passed);
  leaf.total = choice.left;

  TreeSplit made{.leaf = leaf.number, .column = choice.column, .range = choice.range};
  if (leaf.by_set) {
    sets_.push_back(leaf.set);
    made.set = static_cast<uint16_t>(sets_.size());
  } else if (!job.data->columns[choice.column].categorical) {
    made.range = generalise(choice.range, test.bins, leaf, leaves_.back(), job);
  }
  splits_.push_back(made);
}

size_t TreeGrower::partition(std::span<uint32_t> rows, const ColumnTest& test, ThreadPool& pool) {
  const RowShares shares(rows.size(), 2, pool);
  passed_.resize(shares.count());
  shares.run([&](size_t share, size_t begin, size_t end) {
    passed_[share] = partition_rows(rows.subspan(begin, end - begin), test, &right_rows_[begin]);
  });
  uint32_t* next = rows.data() + passed_[0];
  for (size_t share = 1; share < shares.count(); ++share) {
    const std::span<uint32_t> left = rows.subspan(shares.begin(share), passed_[share]);
    next = next == left.data() ? next + left.size() : std::ranges::copy(left, next).out;
  }
  const auto passed = static_cast<size_t>(next - rows.data());
  for (size_t share = 0; share < shares.count(); ++share) {
    const size_t begin = shares.begin(share);
    next = std::copy_n(&right_rows_[begin], shares.begin(share + 1) - begin - passed_[share], next);
  }
  return passed;
}

}  // namespace priorfit
