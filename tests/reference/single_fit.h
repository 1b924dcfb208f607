#pragma once

#include <cstddef>

#include "base/matrix.h"
#include "learners/learner.h"
#include "learners/trees/gbdt.h"
#include "priorfit/config.h"
#include "table/dataset.h"
#include "table/splits.h"

namespace priorfit::reference {

/// One config on one fold, with no schedule around it: what peers are compared with.
class SingleFit {
 public:
  SingleFit(const Dataset& data, const Fold& fold, const Params& params, size_t threads,
            const Family& family = gbdt_family(), uint64_t seed = 0);

  /// Of preparing the features too.
  double training_seconds() const { return seconds_; }
  /// Without what trials share.
  double solving_seconds() const { return seconds_ - sharing_seconds_; }
  double work() const { return work_; }
  const Snapshot& snapshot() const { return snapshot_; }
  const Forest& forest() const { return std::get<Forest>(snapshot_.member->operation); }
  const Binning& binning() const {
    return std::get<Binning>(snapshot_.member->inputs[0]->operation);
  }
  Matrix predict(const Matrix& features) const;

 private:
  Snapshot snapshot_;
  double seconds_ = 0;
  double sharing_seconds_ = 0;
  double work_ = 0;
};

}  // namespace priorfit::reference
