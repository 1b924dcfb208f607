#pragma once

#include <cstddef>
#include <memory>
#include <mutex>

#include <vector>

#include "base/matrix.h"
#include "model/binning.h"
#include "model/leaf_table.h"
#include "model/readout.h"
#include "model/tree_walker.h"
#include "model/trees.h"

namespace priorfit {

/// The stage that predicts from bins by summing trees. Tree t adds to score t % scores, unless
/// its leaves are vectors, which add to all.
class Forest {
 public:
  struct Scratch {
    std::vector<float> sums;
    std::vector<float> entries;
  };

  Forest(Trees trees, Readout readout, LeafTable leaves = {});

  const Trees& trees() const { return trees_; }
  const Readout& readout() const { return readout_; }
  size_t outputs() const { return readout_.outputs(); }
  const LeafTable& leaves() const { return leaves_; }

  /// A row's result does not depend on its batch: every path adds the same floats in one order.
  void predict(const TreeRows& rows, Scratch& scratch, Matrix& predictions) const;

 private:
  /// Built on first use, since batches never need it.
  struct LazyWalker {
    std::once_flag built;
    std::unique_ptr<TreeWalker> walker;
  };

  const TreeWalker& walker() const;

  Trees trees_;
  Readout readout_;
  LeafTable leaves_;
  std::unique_ptr<LazyWalker> lazy_ = std::make_unique<LazyWalker>();
};

}  // namespace priorfit
