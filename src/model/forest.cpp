#include "model/forest.h"

#include <algorithm>
#include <utility>

#include "model/tree_replay.h"

namespace priorfit {

Forest::Forest(Trees trees, Readout readout)
    : trees_(std::move(trees)), readout_(std::move(readout)) {}

const TreeWalker& Forest::walker() const {
  std::call_once(lazy_->built, [&] { lazy_->walker = std::make_unique<TreeWalker>(trees_); });
  return *lazy_->walker;
}

void Forest::predict(const BinColumns& bins, std::vector<float>& scratch,
                     Matrix& predictions) const {
  const size_t rows = bins.rows();
  const size_t scores = readout_.scores();
  const size_t stride = rows == 1 ? 1 : round_up(rows, kVectorBytes);
  scratch.assign(scores * stride, 0);
  if (rows == 1) {
    walker().add_scores(bins.column(0), scratch);
  } else {
    for (size_t t = 0; t < trees_.size(); ++t) {
      add_tree(trees_[t], bins, 0, rows, scratch.data() + t % scores * stride);
    }
  }
  predictions.reset(rows, readout_.outputs());
  for (size_t k = 0; k < scores; ++k) {
    for (size_t row = 0; row < rows; ++row) {
      predictions(row, k) = readout_.base[k] + readout_.scale * scratch[k * stride + row];
    }
  }
  apply_link(readout_.link, predictions);
}

}  // namespace priorfit
