#include "learners/neural/checkpoint.h"

#include <hwy/base.h>

#include <algorithm>
#include <utility>

#include "learners/neural/work.h"
#include "metrics/ensemble.h"

namespace priorfit::nn {
namespace {

/// Training and validation multiplied by these values, and they compress to half the size.
void round_matrices(Weights& weights) {
  for (const Slot& slot : weights.plan().slots) {
    if (slot.role != Slot::Role::kMatrix) continue;
    for (float& value : std::span(weights[slot].row(0), weights[slot].size())) {
      value = hwy::F32FromBF16(hwy::BF16FromF32(value));
    }
  }
}

Checkpoint::FoldState prune_fold(const Checkpoint::FoldState& fold, size_t members,
                                 const Judge& judge, ThreadPool& pool) {
  std::vector<const Matrix*> candidates;
  candidates.reserve(fold.by_member.size());
  for (const Matrix& predictions : fold.by_member) candidates.push_back(&predictions);
  std::vector<double> shares(candidates.size());
  if (fold.predictions.rows() > 0) {
    shares = select_ensemble(candidates, judge, {.steps = members, .distinct = true}, pool).weights;
  } else {
    std::fill_n(shares.begin(), std::min(members, shares.size()), 1);
  }
  std::vector<size_t> kept;
  for (size_t member = 0; member < shares.size(); ++member) {
    if (shares[member] > 0) kept.push_back(member);
  }
  return {.weights = fold.weights ? std::optional(fold.weights->keep(kept)) : std::nullopt,
          .predictions = average_of(candidates, shares)};
}

}  // namespace

void Checkpoint::score(const TrainingData& data) {
  std::vector<Matrix> parts;
  parts.reserve(folds.size());
  for (const FoldState& fold : folds) parts.push_back(fold.predictions);
  predictions = stack_rows(parts);
  loss = data.judge(predictions);
}

Checkpoint Checkpoint::pruned(size_t members, const TrainingData& data, ThreadPool& pool) const {
  Checkpoint result{.precision = precision, .epochs = epochs};
  for (size_t i = 0; i < folds.size(); ++i) {
    result.folds.push_back(prune_fold(folds[i], members, data.folds[i].judge, pool));
  }
  result.score(data);
  return result;
}

StagePtr Checkpoint::deploy(const TrainingData& data) const {
  std::vector<StagePtr> networks;
  for (size_t i = 0; i < folds.size(); ++i) {
    std::optional<Weights> weights = folds[i].weights;
    if (!weights) continue;
    if (precision == Precision::kBfloat16) round_matrices(*weights);
    networks.push_back(
        make_stage(Network(std::move(*weights), data.folds[i].score_map), {data.scaling}));
  }

  return average_stages(std::move(networks));
}

double Checkpoint::row_work() const {
  double work = 0;
  for (const FoldState& fold : folds) {
    if (fold.weights) work += nn::row_work(fold.weights->plan(), Precision::kFloat32);
  }
  return work;
}

}  // namespace priorfit::nn
