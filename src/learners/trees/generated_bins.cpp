#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "features/prep/rank_correlation.h"
#include "learners/targets.h"
#include "learners/trees/fold_source.h"

namespace priorfit {
namespace {

struct Candidate {
  Recipe recipe;
  ColumnBins bins;
  std::vector<uint8_t> training;
  double relevance = 0;
};

/// Bins each column as it comes, so that a fold never holds more than a byte per cell.
class Collector {
 public:
  Collector(const BinOptions& options, size_t most, const Labels& labels)
      : options_(options), most_(most), labels_(&labels) {}

  void add(Recipe recipe, std::span<const double> values) {
    Candidate made{.recipe = std::move(recipe),
                   .bins = {.edges = find_edges(values, options_)},
                   .training = std::vector<uint8_t>(values.size())};
    made.bins.apply(values, made.training.data());
    const std::string_view bytes(reinterpret_cast<const char*>(made.training.data()),
                                 made.training.size());
    if (seen_.insert(std::hash<std::string_view>()(bytes)).second) {
      columns_.push_back(std::move(made));
    }
    ++offered_;
    if (columns_.size() >= 2 * most_) cap();
  }

  size_t offered() const { return offered_; }
  std::vector<Candidate> take() && {
    cap();
    return std::move(columns_);
  }

 private:
  /// Keeps the columns that correlate most with the target.
  void cap() {
    if (columns_.size() <= most_) return;
    const RankCorrelation correlation(labels_->values);
    for (Candidate& column : columns_) column.relevance = std::abs(correlation(column.training));
    std::ranges::stable_sort(columns_, std::greater(), &Candidate::relevance);
    columns_.resize(most_);
  }

  BinOptions options_;
  size_t most_;
  const Labels* labels_;
  std::vector<Candidate> columns_;
  std::unordered_set<size_t> seen_;
  size_t offered_ = 0;
};

class GeneratedBins final : public FoldSource {
 public:
  GeneratedBins(const Problem& problem, const PrepOptions& prep, const BinOptions& options,
                uint64_t seed)
      : problem_(problem),
        prep_(prep),
        options_(options),
        seed_(seed),
        labels_(problem),
        folds_(problem.split->folds.size()) {}

  const FoldData* prepare(size_t fold, const StopSignal& stop) override {
    if (!folds_[fold].data) generate(problem_.split->folds[fold], stop, folds_[fold]);
    return folds_[fold].data.get();
  }

  double work() const override {
    double total = 0;
    for (const Prepared& fold : folds_) total += kGenerationWork * static_cast<double>(fold.cells);
    return total;
  }

  double row_work() const override {
    size_t columns = 0;
    for (size_t i = 0; i < folds_.size(); ++i) {
      if (problem_.split->folds[i].deployed) columns += folds_[i].binning.columns.size();
    }
    return kGenerationWork / 2 * static_cast<double>(columns);
  }

  StagePtr deploy(std::vector<FoldTrees> folds) const override {
    std::vector<StagePtr> forests;
    for (FoldTrees& fold : folds) {
      const Prepared& all = folds_[fold.fold];
      Generation generation;
      Binning binning;
      for (const size_t column : fold.trees.drop_unused_columns()) {
        binning.columns.push_back({.feature = static_cast<uint32_t>(generation.columns.size()),
                                   .edges = all.binning.columns[column].edges});
        generation.columns.push_back(all.recipes[column]);
      }
      const StagePtr bins = make_stage(std::move(binning), {make_stage(std::move(generation))});
      forests.push_back(
          make_stage(Forest(std::move(fold.trees), fold.readout, std::move(fold.leaves)), {bins}));
    }
    return average_stages(std::move(forests));
  }

 private:
  struct Prepared {
    std::vector<Recipe> recipes;
    Binning binning;
    std::unique_ptr<FoldData> data;
    size_t cells = 0;
  };

  void generate(const Fold& fold, const StopSignal& stop, Prepared& prepared) const {
    const Dataset& data = *problem_.data;
    const CategoryEncoder encoder(data, labels_.labels, labels_.scale, fold.training,
                                  prep_.encoding, seed_);
    Collector collector(options_, prep_.max_columns, encoder.labels());
    const bool complete =
        generate_columns(data.schema, data.features.take(fold.training).view(), encoder, prep_,
                         seed_, [&](Recipe recipe, std::span<const double> values) {
                           collector.add(std::move(recipe), values);
                           // With no model yet and no time left, the columns so far have to do.
                           return !stop.requested() && stop.seconds_left() > 0;
                         });
    prepared.cells = collector.offered() * fold.training.size();
    if (!complete && stop.raised()) return;

    std::vector<Candidate> columns = std::move(collector).take();
    const Matrix held_out = data.features.take(fold.validation);
    BinColumns training;
    BinColumns validation;
    training.reset(fold.training.size(), columns.size());
    validation.reset(held_out.rows(), columns.size());
    std::vector<double> values(held_out.rows());
    for (size_t j = 0; j < columns.size(); ++j) {
      std::ranges::copy(std::exchange(columns[j].training, {}), training.column(j));
      columns[j].recipe.compute(held_out.view(), values);
      columns[j].bins.apply(values, validation.column(j));
      prepared.recipes.push_back(std::move(columns[j].recipe));
      prepared.binning.columns.push_back(std::move(columns[j].bins));
    }
    prepared.data = std::make_unique<FoldData>(problem_, fold, labels_, prepared.binning,
                                               std::move(training), std::move(validation));
  }

  Problem problem_;
  PrepOptions prep_;
  BinOptions options_;
  uint64_t seed_;
  ScaledLabels labels_;
  std::vector<Prepared> folds_;
};

}  // namespace

std::shared_ptr<FoldSource> bin_generated(const Problem& problem, const PrepOptions& prep,
                                          const BinOptions& options, uint64_t seed) {
  const size_t columns = std::min(prep.max_columns, count_generated(problem.data->schema, prep));
  const size_t copies = std::min<size_t>(2, problem.split->folds.size());
  problem.room.require(tree_bytes(*problem.data, problem.training_rows(), columns) +
                       copies * problem.data->features.values().size_bytes());
  return std::make_shared<GeneratedBins>(problem, prep, options, seed);
}

}  // namespace priorfit
