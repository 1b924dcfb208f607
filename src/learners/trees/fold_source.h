#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "base/stop_signal.h"
#include "features/bin_finder.h"
#include "features/prep/tabprep.h"
#include "learners/trees/fold_data.h"
#include "model/forest.h"

namespace priorfit {

/// The trees that one fold has grown.
struct FoldTrees {
  size_t fold = 0;
  Trees trees;
  Readout readout;
  LeafTable leaves;
};

/// Where a trial's folds get their bins.
class FoldSource {
 public:
  virtual ~FoldSource() = default;

  /// Makes the fold's data, on the first call. Null if `stop` came first. Threads may call it at
  /// once for different folds.
  virtual const FoldData* prepare(size_t fold, const StopSignal& stop) = 0;
  virtual double work() const = 0;
  /// The work to make one new row's bins, for all deployed folds.
  virtual double row_work() const = 0;
  /// The stage that averages these folds, from the features on.
  virtual StagePtr deploy(std::vector<FoldTrees> folds) const = 0;
};

/// About what it takes to grow trees on this many rows, of all folds together, and columns.
inline size_t tree_bytes(const Dataset& data, size_t rows, size_t columns) {
  return (rows + data.rows() / 2) * (5 * columns / 2 + 16 * data.schema.target.scores() + 32);
}

/// The table's own columns, binned once for all folds and trials.
std::shared_ptr<FoldSource> bin_table(const Problem& problem, const BinOptions& options);

/// Columns that each fold generates from its own training rows. The model computes only those that
/// its trees use.
std::shared_ptr<FoldSource> bin_generated(const Problem& problem, const PrepOptions& prep,
                                          const BinOptions& options, uint64_t seed);

}  // namespace priorfit
