#include <algorithm>
#include <atomic>
#include <limits>
#include <utility>

#include "learners/text/families.h"
#include "learners/text/sparse_network.h"

namespace priorfit {
namespace {

nn::NetworkConfig read_network(const ParamReader& given) {
  const double dropout = given.get("dropout");
  nn::Layers layers{nn::elementwise_affine(nn::Init::kOnes, true), nn::relu(),
                    nn::dropout(dropout)};
  for (size_t layer = 1; layer < given.get<size_t>("layers"); ++layer) {
    layers.insert(layers.end(),
                  {nn::linear(given.get<size_t>("width")), nn::relu(), nn::dropout(dropout)});
  }
  return {.backbone = std::move(layers),
          .optimizer = {.learning_rate = given.get("learning_rate"),
                        .weight_decay = given.get("weight_decay")},
          .batch_size = given.get<size_t>("batch_size"),
          .epochs = given.get<size_t>("epochs")};
}

double epoch_work(const ParamReader& given, size_t rows, size_t entries, size_t scores) {
  const double width = given.get("width");
  const double dense = width * (static_cast<double>(scores) + (given.get("layers") - 1) * width);
  return static_cast<double>(entries) * (3e-9 + 0.15e-9 * width) +
         static_cast<double>(rows) * (200e-9 + 0.08e-9 * dense);
}

/// Takes all folds through an epoch at each step, and keeps that of the lowest pooled loss.
class ComplexTrial final : public Trial {
 public:
  ComplexTrial(const Problem& problem, const Params& params, uint64_t seed)
      : ComplexTrial(problem, ParamReader{.space = &complex_text_space(), .params = &params},
                     seed) {}

  size_t begin_step(double /*work*/) override {
    trained_ = 0;
    return networks_.size();
  }

  void run_task(size_t fold, const StopSignal& stop) override {
    if (!networks_[fold]->train_epoch(stop)) return;
    predictions_[fold] = networks_[fold]->predict_validation();
    ++trained_;
  }

  void end_step() override {
    best_.cut_short = trained_ < networks_.size();
    if (best_.cut_short) return;
    ++epochs_;
    Matrix predictions = stack_rows(predictions_);
    const double loss = data_.judge(predictions);
    if (loss >= best_loss_) return;
    std::vector<StagePtr> deployed;
    for (size_t fold = 0; fold < networks_.size(); ++fold) {
      if (data_.folds[fold].rows->deployed) deployed.push_back(networks_[fold]->deploy());
    }
    row_work_ = static_cast<double>(deployed.size()) * matrix_.row_work(width_);
    best_ = {.member = average_stages(std::move(deployed)),
             .predictions = std::move(predictions),
             .rounds = epochs_};
    best_loss_ = loss;
  }

  bool finished() const override {
    constexpr size_t kPatience = 2;
    return best_.cut_short || epochs_ == config_.epochs || epochs_ >= best_.rounds + kPatience;
  }
  bool has_model() const override { return best_.member != nullptr; }
  double work() const override { return matrix_.work + epochs_ * epoch_work_; }
  double row_work() const override { return row_work_; }
  Snapshot snapshot() const override { return best_; }

 private:
  ComplexTrial(const Problem& problem, const ParamReader& given, uint64_t seed)
      : matrix_(tfidf_for(problem, given)),
        data_(problem, ScalingMethod::kStandard),
        config_(read_network(given)),
        crew_{.pool = problem.pool},
        width_(given.get<size_t>("width")),
        networks_(data_.folds.size()),
        predictions_(data_.folds.size()) {
    problem.room.require(sizeof(float) * matrix_.columns * width_ * (networks_.size() + 1));
    nn::Architecture architecture = config_.architecture({.numbers = width_}, data_.scores());
    architecture.learned_inputs = true;
    const auto plan = std::make_shared<const nn::Plan>(std::move(architecture));
    problem.pool->for_each(networks_.size(), [&](size_t fold) {
      networks_[fold] = std::make_unique<nn::SparseNetwork>(matrix_, data_, fold, plan, config_,
                                                            crew_, derive_seed(seed, fold));
    });
    const size_t entries_per_row = matrix_.rows.items().size() / matrix_.rows.rows();
    for (const Fold& fold : problem.split->folds) {
      epoch_work_ += epoch_work(given, fold.training.size(), fold.training.size() * entries_per_row,
                                data_.scores());
    }
  }

  Tfidf matrix_;
  nn::TrainingData data_;
  nn::NetworkConfig config_;
  nn::Crew crew_;
  size_t width_;
  std::vector<std::unique_ptr<nn::SparseNetwork>> networks_;
  std::vector<Matrix> predictions_;
  std::atomic<size_t> trained_ = 0;
  uint32_t epochs_ = 0;
  double epoch_work_ = 0;
  double row_work_ = 0;
  Snapshot best_;
  double best_loss_ = std::numeric_limits<double>::infinity();
};

double estimate_work(const Params& params, const Dataset& data) {
  constexpr double kUsualEpochs = 5;
  const ParamReader given{.space = &complex_text_space(), .params = &params};
  return std::min(kUsualEpochs, given.get("epochs")) *
         epoch_work(given, data.rows(), estimate_entries(given, data), data.schema.target.scores());
}

}  // namespace

Family complex_text_family() {
  return {.name = "text-complex",
          .space = complex_text_space,
          .draw = draw_complex_text,
          .estimate_work = estimate_work,
          .hasten = hasten_text,
          .make_learner = make_learner<TrialMaker<ComplexTrial>>,
          .reads_text = true};
}

}  // namespace priorfit
