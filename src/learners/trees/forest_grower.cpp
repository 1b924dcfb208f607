#include "learners/trees/forest_grower.h"

#include <algorithm>
#include <cmath>

namespace priorfit {

void ForestGrower::draw_rows(const FoldData& data, bool bootstrap, Random& random) {
  const size_t count = data.training.rows();
  weights_.assign(count, bootstrap ? 0 : 1);
  for (size_t i = 0; i < count && bootstrap; ++i) ++weights_[random.below(count)];
  const float* row_weights = data.training_labels.weights.data();
  double total = 0;
  for (size_t row = 0; row < count; ++row) {
    total += weights_[row] * static_cast<double>(row_weights[row]);
  }
  rows_.clear();
  for (uint32_t row = 0; row < count; ++row) {
    if (weights_[row] == 0) continue;
    rows_.push_back(row);
    weights_[row] *= std::max(1, static_cast<int32_t>(0x1p30 / total * row_weights[row]));
  }
  gradients_.resize(count);
}

size_t ForestGrower::tally_classes(const Leaf& leaf) {
  std::ranges::fill(by_class_, 0);
  for (const uint32_t row : leaf.rows) {
    by_class_[static_cast<size_t>(targets_[row])] += weights_[row];
  }
  return by_class_.size() - static_cast<size_t>(std::ranges::count(by_class_, 0));
}

float ForestGrower::code_classes(Leaf& leaf, Random& random) {
  if (tally_classes(leaf) < 2) return 0;
  // The two heaviest classes get opposite signs, so that the split is about something that matters.
  const auto take_heaviest = [&] {
    const auto heaviest = std::ranges::max_element(by_class_);
    *heaviest = 0;
    return heaviest;
  };
  const auto first = take_heaviest();
  const auto second = take_heaviest();
  for (int32_t& sign : by_class_) {
    sign = sign == 0 ? 0 : 2 * static_cast<int32_t>(random.below(2)) - 1;
  }
  *first = 1;
  *second = -1;
  leaf.total = 0;
  for (const uint32_t row : leaf.rows) {
    leaf.total += gradients_[row] =
        pack(by_class_[static_cast<size_t>(targets_[row])] * weights_[row], weights_[row]);
  }
  return 1;
}

float ForestGrower::code_values(Leaf& leaf) {
  float least = targets_[leaf.rows.front()];
  float most = least;
  for (const uint32_t row : leaf.rows) {
    least = std::min(least, targets_[row]);
    most = std::max(most, targets_[row]);
  }
  const float radius = (most - least) / 2;
  if (radius < 1e-18F) return 0;
  leaf.total = 0;
  for (const uint32_t row : leaf.rows) {
    const float offset = (targets_[row] - least) / radius - 1;
    leaf.total += gradients_[row] =
        pack(static_cast<int32_t>(offset * static_cast<float>(weights_[row])), weights_[row]);
  }
  return radius * radius;
}

float ForestGrower::mean_of(const Leaf& leaf) const {
  double sum = 0;
  double weight = 0;
  for (const uint32_t row : leaf.rows) {
    sum += static_cast<double>(weights_[row]) * targets_[row];
    weight += weights_[row];
  }
  return static_cast<float>(sum / weight);
}

float ForestGrower::store_shares(const Leaf& leaf, LeafTable& table) {
  // The table begins with a pure leaf of each class.
  if (tally_classes(leaf) == 1) return targets_[leaf.rows.front()];
  double total = 0;
  for (const int32_t weight : by_class_) total += weight;
  for (const int32_t weight : by_class_) {
    table.vectors.push_back(static_cast<float>(weight / total));
  }
  return static_cast<float>(table.size() - 1);
}

void ForestGrower::add_tree(const FoldData& data, const ForestParams& params, uint64_t seed,
                            ThreadPool& pool, FoldTrees& grown, BoostingWork& work) {
  Random random(seed);
  targets_ = data.training_labels.targets.data();
  by_class_.resize(grown.leaves.width);
  draw_rows(data, params.bootstrap, random);
  TreeView tree =
      grower_.grow({.data = &data.training,
                    .params = &params.tree,
                    .rows = rows_,
                    .gradients = gradients_.data(),
                    .units = {.gradient = 1, .hessian = 1},
                    .random = &random,
                    .pool = &pool,
                    .work = &work,
                    .recode = [&](Leaf& leaf) {
                      work.row_scores += 2 * leaf.rows.size();
                      return data.classifies() ? code_classes(leaf, random) : code_values(leaf);
                    }});
  values_.clear();
  for (const Leaf& leaf : grower_.leaves()) {
    values_.push_back(data.classifies() ? store_shares(leaf, grown.leaves) : mean_of(leaf));
  }
  tree.values = values_;
  grown.trees.push_back(tree);
}

}  // namespace priorfit
