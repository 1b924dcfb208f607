#include "learners/trees/forest.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/object_pool.h"
#include "learners/trees/forest_grower.h"
#include "learners/trees/forest_space.h"

namespace priorfit {
namespace {

class ForestTrial final : public Trial {
 public:
  ForestTrial(const Problem& problem, std::shared_ptr<FoldSource> source,
              const ForestParams& params, uint64_t seed, ObjectPool<ForestGrower>& growers)
      : problem_(problem),
        source_(std::move(source)),
        params_(params),
        seed_(seed),
        growers_(&growers),
        folds_(problem.split->folds.size()) {}

  size_t begin_step(double work) override {
    const double affordable = trees() == 0 ? 1 : static_cast<double>(trees()) * work / tree_work();
    goal_ =
        std::min(params_.trees, trees() + static_cast<size_t>(std::clamp(affordable, 1.0, 1e6)));
    return folds_.size();
  }

  void run_task(size_t task, const StopSignal& stop) override {
    FoldState& fold = folds_[task];
    if (fold.data == nullptr && !start(task, stop)) return;
    const auto grower = growers_->borrow();
    const Trees& trees = fold.grown.trees;
    std::vector<float> scratch;
    while (trees.size() < goal_ && !stop.raised()) {
      grower->add_tree(*fold.data, params_, derive_seed(derive_seed(seed_, task), trees.size()),
                       *problem_.pool, fold.grown, fold.work);
      const TreeView tree = trees[trees.size() - 1];
      fold.grown.leaves.add(tree, fold.data->validation_rows(), scratch, fold.sums.data(),
                            fold.stride());
      fold.work.replayed += 2 * fold.stride() * tree.splits.size();
    }
  }

  void end_step() override {}
  bool finished() const override { return trees() == params_.trees; }
  bool has_model() const override { return trees() > 0; }
  double work() const override { return tree_work() + source_->work(); }

  double row_work() const override {
    BoostingWork work;
    for (size_t i = 0; i < folds_.size(); ++i) {
      if (problem_.split->folds[i].deployed) work.replayed += 2 * folds_[i].grown.trees.leaves();
    }
    return work.total() + source_->row_work();
  }

  Snapshot snapshot() const override {
    Snapshot taken{.rounds = static_cast<uint32_t>(trees())};
    std::vector<FoldTrees> deployed;
    std::vector<Matrix> predictions(folds_.size());
    for (size_t i = 0; i < folds_.size(); ++i) {
      const FoldState& fold = folds_[i];
      const Readout readout = readout_of(fold);
      readout.apply(
          fold.data->validation.rows(),
          [&](size_t row, size_t k) { return fold.sums[k * fold.stride() + row]; }, predictions[i]);
      if (problem_.split->folds[i].deployed) deployed.emplace_back(fold.grown).readout = readout;
    }
    taken.predictions = stack_rows(predictions);
    taken.member = source_->deploy(std::move(deployed));
    return taken;
  }

 private:
  struct FoldState {
    const FoldData* data = nullptr;
    FoldTrees grown;
    std::vector<float> sums;  ///< Of the trees, on the validation rows.
    BoostingWork work;

    size_t stride() const { return data->validation_labels.size(); }
  };

  bool start(size_t index, const StopSignal& stop) {
    FoldState& fold = folds_[index];
    fold.data = source_->prepare(index, stop);
    if (fold.data == nullptr) return false;
    fold.grown.fold = index;
    const size_t outputs = fold.data->readout.outputs();
    fold.sums.resize(outputs * fold.stride());
    if (fold.data->classifies()) {
      fold.grown.leaves = {.width = outputs, .vectors = std::vector<float>(outputs * outputs)};
      for (size_t k = 0; k < outputs; ++k) fold.grown.leaves.vectors[k * outputs + k] = 1;
    }
    return true;
  }

  /// The mean of the trees. The classes' shares get a fraction of a vote, so that none is
  /// impossible.
  static Readout readout_of(const FoldState& fold) {
    constexpr double kPriorVotes = 0.5;
    Readout readout = fold.data->readout;
    const auto trees = static_cast<double>(fold.grown.trees.size());
    if (!fold.data->classifies()) {
      readout.scale /= trees;
      return readout;
    }
    Matrix prior;
    readout.apply(1, [](size_t, size_t) { return 0.0; }, prior);
    readout = {.scale = 1 / (trees + kPriorVotes)};
    for (const double share : prior.values()) {
      readout.base.push_back(share * kPriorVotes * readout.scale);
    }
    return readout;
  }

  size_t trees() const {
    size_t least = params_.trees;
    for (const FoldState& fold : folds_) least = std::min(least, fold.grown.trees.size());
    return least;
  }

  double tree_work() const {
    double total = 0;
    for (const FoldState& fold : folds_) total += fold.work.total();
    return total;
  }

  Problem problem_;
  std::shared_ptr<FoldSource> source_;
  ForestParams params_;
  uint64_t seed_;
  ObjectPool<ForestGrower>* growers_;
  std::vector<FoldState> folds_;
  size_t goal_ = 0;
};

class ForestLearner final : public Learner {
 public:
  explicit ForestLearner(const Problem& problem) : problem_(problem) {}

  std::unique_ptr<Trial> start(const Params& params, uint64_t seed) override {
    constexpr BinOptions kBins{.min_data_in_bin = 1};
    const std::optional<PrepOptions> encoded = read_forest_encoding(params);
    if (!encoded && !table_) table_ = bin_table(problem_, kBins);
    return std::make_unique<ForestTrial>(
        problem_, encoded ? bin_generated(problem_, *encoded, kBins, seed) : table_,
        read_forest_params(params, *problem_.data), seed, growers_);
  }

 private:
  Problem problem_;
  std::shared_ptr<FoldSource> table_;
  ObjectPool<ForestGrower> growers_;
};

}  // namespace

Family forest_family() {
  return {.name = "forest",
          .space = forest_space,
          .draw = draw_forest,
          .estimate_work = estimate_forest_work,
          .hasten = [](Params params,
                       double speedup) { return shorten_forest(std::move(params), 1 / speedup); },
          .make_learner = make_learner<ForestLearner>,
          .shorten = shorten_forest};
}

}  // namespace priorfit
