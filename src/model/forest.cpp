#include "model/forest.h"

#include <algorithm>
#include <utility>

namespace priorfit {

Forest::Forest(Trees trees, Readout readout, LeafTable leaves)
    : trees_(std::move(trees)), readout_(std::move(readout)), leaves_(std::move(leaves)) {}

const TreeWalker& Forest::walker() const {
  std::call_once(lazy_->built, [&] { lazy_->walker = std::make_unique<TreeWalker>(trees_); });
  return *lazy_->walker;
}

void Forest::predict(const TreeRows& rows, Scratch& scratch, Matrix& predictions) const {
  const size_t count = rows.bins->rows();
  const size_t stride = count == 1 ? 1 : round_up(count, kVectorBytes);
  std::vector<float>& sums = scratch.sums;
  sums.assign(readout_.scores() * stride, 0);
  const auto sums_for = [&](size_t tree) {
    return sums.data() + (leaves_.width > 0 ? 0 : tree % readout_.scores() * stride);
  };
  if (count != 1) {
    for (size_t t = 0; t < trees_.size(); ++t) {
      leaves_.add(trees_[t], rows, scratch.entries, sums_for(t), stride);
    }
  } else if (leaves_.empty()) {
    walker().add_scores(rows.bins->column(0), sums);
  } else {
    scratch.entries.assign(trees_.size(), 0);
    walker().add_scores(rows.bins->column(0), scratch.entries);
    for (size_t t = 0; t < trees_.size(); ++t) {
      leaves_.add(scratch.entries[t], rows, 0, sums_for(t), 1);
    }
  }
  readout_.apply(count, [&](size_t row, size_t k) { return sums[k * stride + row]; }, predictions);
}

}  // namespace priorfit
