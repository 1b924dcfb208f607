#pragma once

#include <cstddef>

#include "base/matrix.h"
#include "learners/learner.h"
#include "priorfit/config.h"
#include "table/dataset.h"
#include "table/splits.h"

namespace priorfit::reference {

/// One booster config on one fold, with no schedule around it: what LightGBM is compared with.
class SingleFit {
 public:
  SingleFit(const Dataset& data, const Fold& fold, const Params& params, size_t threads);

  /// Of binning and boosting.
  double training_seconds() const { return seconds_; }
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
  double work_ = 0;
};

}  // namespace priorfit::reference
