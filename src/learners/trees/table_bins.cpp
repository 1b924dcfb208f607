#include <algorithm>
#include <optional>
#include <utility>

#include "learners/targets.h"
#include "learners/trees/fold_source.h"

namespace priorfit {
namespace {

/// One forest that averages the folds' raw scores.
Forest merge(const std::vector<FoldTrees>& folds) {
  const auto count = static_cast<double>(folds.size());
  Readout readout = folds.front().readout;
  readout.scale /= count;
  std::ranges::fill(readout.base, 0);
  Trees trees;
  for (const FoldTrees& fold : folds) {
    trees.append(fold.trees, fold.trees.size());
    for (size_t k = 0; k < readout.scores(); ++k) readout.base[k] += fold.readout.base[k] / count;
  }
  return {std::move(trees), std::move(readout)};
}

class TableBins final : public FoldSource {
 public:
  TableBins(const Problem& problem, const BinOptions& options)
      : stage_(make_stage(fit_binning(*problem.data, options, *problem.pool))),
        folds_(problem.split->folds.size()) {
    const Dataset& data = *problem.data;
    ThreadPool& pool = *problem.pool;
    const auto& binning = std::get<Binning>(stage_->operation);
    BinColumns bins;
    bins.reset(data.rows(), binning.columns.size());
    pool.for_each(binning.columns.size(), [&](size_t j) {
      binning.columns[j].apply(data.features.column(binning.columns[j].feature), bins.column(j));
    });
    const ScaledLabels labels(problem);
    pool.for_each(folds_.size(), [&](size_t i) {
      const Fold& fold = problem.split->folds[i];
      folds_[i] = std::make_unique<FoldData>(problem, fold, labels, binning,
                                             take_rows(bins, fold.training, pool),
                                             take_rows(bins, fold.validation, pool));
    });
  }

  const FoldData* prepare(size_t fold, const StopSignal& /*stop*/) override {
    return folds_[fold].get();
  }
  double work() const override { return 0; }
  double row_work() const override { return 0; }

  StagePtr deploy(std::vector<FoldTrees> folds) const override {
    if (folds.front().leaves.empty()) return make_stage(merge(folds), {stage_});
    std::vector<StagePtr> forests;
    forests.reserve(folds.size());
    for (FoldTrees& fold : folds) {
      forests.push_back(make_stage(
          Forest(std::move(fold.trees), fold.readout, std::move(fold.leaves)), {stage_}));
    }
    return average_stages(std::move(forests));
  }

 private:
  StagePtr stage_;
  std::vector<std::unique_ptr<FoldData>> folds_;
};

}  // namespace

std::shared_ptr<FoldSource> bin_table(const Problem& problem, const BinOptions& options) {
  problem.room.require(
      tree_bytes(*problem.data, problem.training_rows(), problem.data->features.columns()));
  return std::make_shared<TableBins>(problem, options);
}

}  // namespace priorfit
