#pragma once

#include <cstddef>
#include <memory>
#include <mutex>

#include <vector>

#include "base/matrix.h"
#include "model/binning.h"
#include "model/link.h"
#include "model/tree_walker.h"
#include "model/trees.h"

namespace priorfit {

/// How sums of leaf values become predictions: link(base[k] + scale * sum k).
struct Readout {
  std::vector<double> base;  ///< One per score.
  double scale = 1;
  Link link = Link::kIdentity;

  size_t scores() const { return base.size(); }
  size_t outputs() const { return link_outputs(link, scores()); }
};

/// The stage that predicts from bins by summing trees. Tree t adds to score t % scores.
class Forest {
 public:
  Forest(Trees trees, Readout readout);

  const Trees& trees() const { return trees_; }
  const Readout& readout() const { return readout_; }

  /// A row's result does not depend on its batch: every path adds the same floats in one order.
  void predict(const BinColumns& bins, std::vector<float>& scratch, Matrix& predictions) const;

 private:
  /// Built on first use, since batches never need it.
  struct LazyWalker {
    std::once_flag built;
    std::unique_ptr<TreeWalker> walker;
  };

  const TreeWalker& walker() const;

  Trees trees_;
  Readout readout_;
  std::unique_ptr<LazyWalker> lazy_ = std::make_unique<LazyWalker>();
};

}  // namespace priorfit
