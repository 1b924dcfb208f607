#include "model/trees.h"

namespace priorfit {

TreeView Trees::operator[](size_t index) const {
  const Start start = starts_[index];
  const Start end = starts_[index + 1];
  // Each earlier tree has one split fewer than it has leaves.
  return {.splits = splits().subspan(start.leaf - index, end.leaf - start.leaf - 1),
          .values = values().subspan(start.leaf, end.leaf - start.leaf),
          .sets = sets().subspan(start.set, end.set - start.set)};
}

void Trees::push_back(TreeView tree) {
  splits_.insert(splits_.end(), tree.splits.begin(), tree.splits.end());
  values_.insert(values_.end(), tree.values.begin(), tree.values.end());
  sets_.insert(sets_.end(), tree.sets.begin(), tree.sets.end());
  starts_.push_back({.leaf = values_.size(), .set = sets_.size()});
}

void Trees::reserve(size_t leaves) {
  splits_.reserve(leaves);
  values_.reserve(leaves);
}

}  // namespace priorfit
