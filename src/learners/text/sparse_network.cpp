#include "learners/text/sparse_network.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "learners/neural/gradient.h"
#include "learners/neural/initial_weights.h"

namespace priorfit::nn {
namespace {

/// The table starts at zero, so a term that training never saw adds nothing. This keeps the units
/// alive until it has learned something.
constexpr float kOffset = 0.1F;
constexpr float kTableRate = 30;

}  // namespace

SparseNetwork::SparseNetwork(const Tfidf& matrix, const TrainingData& data, size_t fold,
                             std::shared_ptr<const Plan> plan, const NetworkConfig& config,
                             Crew& crew, uint64_t seed)
    : matrix_(&matrix),
      data_(&data),
      fold_(fold),
      config_(&config),
      crew_(&crew),
      seed_(seed),
      width_(plan->architecture.inputs.numbers),
      stride_(round_up(width_, kVectorLanes)),
      table_(matrix.columns * stride_),
      squares_(matrix.columns),
      weights_(initial_weights(std::move(plan), config, data, fold, derive_seed(seed, 0))),
      optimizer_(weights_.plan(), config.optimizer, Precision::kFloat32, *crew.workers.borrow()),
      batches_(data.folds[fold].rows->training,
               config.batch_for(data.folds[fold].rows->training.size()), 1, derive_seed(seed, 1)) {}

std::vector<float> SparseNetwork::hidden(std::span<const uint32_t> rows) const {
  // Each row's padding is overwritten by the next.
  std::vector<float> values(rows.size() * width_ + stride_);
  for (size_t i = 0; i < rows.size(); ++i) {
    std::fill_n(&values[i * width_], stride_, kOffset);
    gather_rows(matrix_->rows[rows[i]], table_.data(), stride_, &values[i * width_]);
  }
  return values;
}

void SparseNetwork::update_table(std::span<const uint32_t> rows, const Tensor& gradient) {
  // Rare terms would otherwise take full steps at once, and learn their few rows by heart.
  const float damping = 1e-4F / static_cast<float>(rows.size() * rows.size() * width_);
  const auto rate = static_cast<float>(kTableRate * config_->optimizer.learning_rate);
  std::vector<Entry> steps;
  for (size_t i = 0; i < rows.size(); ++i) {
    const float* slopes = gradient.row(0, i);
    const float mean_square =
        std::transform_reduce(slopes, slopes + width_, slopes, 0.0F) / static_cast<float>(width_);
    steps.assign(matrix_->rows[rows[i]].begin(), matrix_->rows[rows[i]].end());
    for (auto& [term, value] : steps) {
      squares_[term] += value * value * mean_square;
      value *= -rate / std::sqrt(squares_[term] + damping);
    }
    scatter_rows(steps, slopes, stride_, table_.data());
  }
}

void SparseNetwork::step(Worker& worker) {
  const std::span<const uint32_t> rows = batches_.next();
  const std::vector<float> inputs = hidden(rows);
  const Rows positions = row_range(0, rows.size());
  const Supervision truth = data_->supervision(fold_);
  std::vector<float> targets;
  std::vector<float> row_weights;
  for (const uint32_t row : rows) {
    targets.push_back(truth.targets[row]);
    row_weights.push_back(truth.weights[row]);
  }
  const Tensor weights{.data = weights_.values().data(), .columns = weights_.values().size()};
  const Tensor of_inputs =
      worker.hold_zeros(input_gradient_, {.rows = rows.size(), .columns = width_});
  const Tensor gradient = compute_gradient({.pass = {.plan = &weights_.plan(),
                                                     .weights = weights.data,
                                                     .operands = weights.data,
                                                     .training = true,
                                                     .seed = derive_seed(seed_, 2 + steps_++)},
                                            .batch = {.inputs = inputs.data(),
                                                      .columns = width_,
                                                      .rows = positions.data(),
                                                      .size = rows.size()},
                                            .supervision = {.targets = targets.data(),
                                                            .weights = row_weights.data(),
                                                            .link = truth.link},
                                            .input_gradient = of_inputs},
                                           worker, *crew_);
  if (!optimizer_.step(weights, weights, gradient, 1, worker)) {
    throw std::runtime_error("training diverged; lower the learning rate");
  }
  update_table(rows, of_inputs);
}

bool SparseNetwork::train_epoch(const StopSignal& stop) {
  const auto worker = crew_->workers.borrow();
  for (size_t done = 0; done < data_->folds[fold_].rows->training.size();
       done += batches_.batch_size()) {
    if (stop.raised()) return false;
    step(*worker);
  }
  return true;
}

Matrix SparseNetwork::predict_validation() const {
  const Rows& rows = data_->folds[fold_].rows->validation;
  const std::vector<float> values = hidden(rows);
  Matrix inputs(rows.size(), width_);
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t j = 0; j < width_; ++j) inputs(row, j) = values[row * width_ + j];
  }
  Network::Scratch scratch;
  Matrix predictions;
  Network(weights_, data_->folds[fold_].score_map).predict(inputs.view(), scratch, predictions);
  return predictions;
}

StagePtr SparseNetwork::deploy() const {
  const StagePtr first =
      make_stage(Projection::of(table_, stride_, {.base = std::vector<double>(width_, kOffset)}),
                 matrix_->vocabularies);
  return make_stage(Network(weights_, data_->folds[fold_].score_map), {first});
}

}  // namespace priorfit::nn
