#include "learners/kernel/svm.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "learners/kernel/relevance.h"
#include "learners/kernel/solvers.h"
#include "learners/kernel/svm_space.h"
#include "learners/path_trial.h"
#include "learners/scaled_table.h"

namespace priorfit {
namespace {

constexpr size_t kPathRounds = 6;

/// The solvers take no weights, so rows are drawn in proportion to theirs, by systematic sampling.
/// Rows of equal weight come once each, if there is room.
Rows draw_rows(const ScaledTable& table, Rows rows, size_t most, Random& random) {
  const auto [lightest, heaviest] =
      std::ranges::minmax(rows, {}, [&](uint32_t row) { return table.weight(row); });
  const bool equal = table.weight(lightest) == table.weight(heaviest);
  if (equal && rows.size() <= most) return rows;
  random.choose(std::span(rows), rows.size());
  double total = 0;
  for (const uint32_t row : rows) total += table.weight(row);
  const double spacing = total / static_cast<double>(std::min(most, 2 * rows.size()));
  Rows drawn;
  double reach = 0.5;
  for (const uint32_t row : rows) {
    reach += table.weight(row) / spacing;
    drawn.resize(static_cast<size_t>(reach), row);
  }
  return drawn;
}

/// The mean distance between rows, from pairs at a few distances in the list.
double mean_distance(const Matrix& rows, SupportRows::Kernel kernel) {
  constexpr size_t kLags = 4;
  double sum = 0;
  for (size_t j = 0; j < rows.columns(); ++j) {
    const std::span<const double> column = rows.column(j);
    for (size_t lag = 1; lag <= kLags; ++lag) {
      for (size_t i = 0, other = 1 + (column.size() - 2) * lag / (kLags + 3); i < column.size();
           ++i, ++other) {
        const double gap =
            std::abs(column[i] - column[other < column.size() ? other : other - column.size()]);
        sum += kernel == SupportRows::Kernel::kRbf ? gap * gap : gap;
      }
    }
  }
  return sum / static_cast<double>(kLags * rows.rows());
}

class KernelPath final : public FoldPath {
 public:
  KernelPath(const ScaledTable& table, const Fold& fold, const SvmParams& params, uint64_t seed)
      : table_(&table), rows_(&fold), params_(params), random_(seed) {}

  std::optional<PathPoint> fit(size_t round, const StopSignal& stop) override {
    if (targets_.empty()) start();
    if (params_.weigh_columns && !weigh_columns(stop)) return std::nullopt;
    const double c = params_.c > 0 ? params_.c : std::pow(4, static_cast<double>(round) - 1);
    if (!params_.ridge) {
      solutions_ = solve_svm(gram_, targets_, c, !table_->classifies(), params_.epsilon, stop);
    }
    for (size_t k = 0; k < targets_.size() && params_.ridge && !stop.raised(); ++k) {
      solutions_[k] = solve_kernel_ridge(gram_, targets_[k], 1 / c, solutions_[k].coefficients);
    }
    if (stop.raised()) return std::nullopt;
    KernelMachine model = machine();
    Matrix scores;
    std::vector<float> scratch;
    model.score(fold_.validation.view(), scratch, scores);
    const double row_work = similarity_work(model.support.count);
    work_ += row_work * static_cast<double>(scores.rows());
    for (const DualSolution& solution : solutions_) work_ += solution.work;
    return PathPoint{.input = fold_.stage,
                     .model = std::move(model),
                     .scores = std::move(scores),
                     .row_work = row_work};
  }

  double work() const override { return work_; }

 private:
  double similarity_work(size_t rows) const {
    return static_cast<double>(rows) * (0.5e-9 + 0.03e-9 * static_cast<double>(fold_.numbers));
  }

  SupportRows support_of(const Rows& kept) const {
    SupportRows support{.kernel = params_.kernel, .gamma = gamma_, .count = kept.size()};
    support.values.resize(support.stride() * fold_.numbers);
    for (size_t j = 0; j < fold_.numbers; ++j) {
      for (size_t i = 0; i < kept.size(); ++i) {
        support.values[j * support.stride() + i] = static_cast<float>(fold_.training(kept[i], j));
      }
    }
    return support;
  }

  /// With only the rows that count.
  KernelMachine machine() const {
    Rows kept = row_range(0, gram_.rows);
    std::erase_if(kept, [&](uint32_t row) {
      return std::ranges::all_of(solutions_, [&](const DualSolution& solution) {
        return solution.coefficients[row] == 0;
      });
    });
    KernelMachine model{.support = support_of(kept)};
    for (const DualSolution& solution : solutions_) {
      for (const uint32_t row : kept) model.coefficients.push_back(solution.coefficients[row]);
      model.coefficients.resize(round_up(model.coefficients.size(), kVectorLanes));
      model.readout.base.push_back(solution.intercept);
    }
    return model;
  }

  void compare_rows() {
    const size_t rows = fold_.training.rows();
    const double distance = rows > 1 ? mean_distance(fold_.training, params_.kernel) : 0;
    gamma_ = static_cast<float>(params_.gamma_scale / std::max(distance, 1e-6));
    const SupportRows all = support_of(row_range(0, rows));
    gram_.rows = rows;
    gram_.stride = all.stride();
    gram_.values.resize(rows * all.stride());
    for (size_t i = 0; i < rows; ++i) {
      all.similarities(fold_.training.view(), i, &gram_.values[i * gram_.stride]);
    }
    work_ += 2 * similarity_work(rows) * static_cast<double>(rows);
  }

  /// Scales each input by its relevance to a first, smooth fit, once. False if `stop` came first.
  bool weigh_columns(const StopSignal& stop) {
    constexpr double kPenalty = 0.5;
    std::vector<DualSolution> first;
    for (const std::vector<double>& targets : targets_) {
      if (stop.raised()) return false;
      work_ += first.emplace_back(solve_kernel_ridge(gram_, targets, kPenalty, {})).work;
    }
    const SupportRows all = support_of(row_range(0, gram_.rows));
    const std::vector<double> factors = column_relevance(all, gram_, first);
    work_ += 0.1e-9 * static_cast<double>(kProbedRows * all.values.size() * (2 + first.size()));
    Scaling scaling = std::get<Scaling>(fold_.stage->operation);
    for (size_t j = 0; j < factors.size(); ++j) {
      const auto scale = [&]<typename Value>(Value& value) {
        value = static_cast<Value>(value * factors[j]);
      };
      std::ranges::for_each(scaling.columns[j].values, scale);
      scale(scaling.columns[j].missing);
      std::ranges::for_each(fold_.training.column(j), scale);
      std::ranges::for_each(fold_.validation.column(j), scale);
    }
    fold_.stage = make_stage(std::move(scaling));
    compare_rows();
    params_.weigh_columns = false;
    return true;
  }

  void start() {
    const Rows rows = draw_rows(*table_, rows_->training, params_.max_rows, random_);
    fold_ = table_->fold(rows, rows_->validation, params_.encoding, random_.next());
    compare_rows();
    const size_t scores = table_->readout().scores();
    targets_.resize(scores);
    solutions_.resize(scores);
    for (size_t k = 0; k < scores; ++k) {
      const float label = scores == 1 ? 1 : static_cast<float>(k);
      for (const uint32_t row : rows) {
        const float target = table_->target(row);
        targets_[k].push_back(table_->classifies() ? 2 * static_cast<double>(target == label) - 1
                                                   : target);
      }
    }
  }

  const ScaledTable* table_;
  const Fold* rows_;
  SvmParams params_;
  Random random_;
  ScaledFold fold_;
  float gamma_ = 1;
  Gram gram_;
  std::vector<std::vector<double>> targets_;
  std::vector<DualSolution> solutions_;
  double work_ = 0;
};

class SvmLearner final : public Learner {
 public:
  explicit SvmLearner(const Problem& problem) : problem_(problem) {}

  std::unique_ptr<Trial> start(const Params& params, uint64_t seed) override {
    const SvmParams read = read_svm_params(params);
    const ScaledTable& table =
        tables_.try_emplace(read.scaling, problem_, read.scaling).first->second;
    std::vector<std::unique_ptr<FoldPath>> paths;
    size_t cells = 0;
    for (const Fold& fold : problem_.split->folds) {
      paths.push_back(
          std::make_unique<KernelPath>(table, fold, read, derive_seed(seed, paths.size())));
      const size_t rows = std::min(read.max_rows, fold.training.size());
      cells += rows * rows;
    }
    problem_.room.require(cells * (read.ridge ? 4 : 20));
    return std::make_unique<PathTrial>(problem_, std::move(paths),
                                       PathRules{.rounds = read.c > 0 ? 1 : kPathRounds,
                                                 .readout = table.readout(),
                                                 .margins = table.classifies()});
  }

 private:
  Problem problem_;
  std::map<ScalingMethod, ScaledTable> tables_;
};

}  // namespace

Family svm_family() {
  return {.name = "svm",
          .space = svm_space,
          .draw = draw_svm,
          .estimate_work = estimate_svm_work,
          .hasten = hasten_svm,
          .make_learner = make_learner<SvmLearner>};
}

}  // namespace priorfit
