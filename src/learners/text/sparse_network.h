#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "features/text/tfidf.h"
#include "learners/neural/batch_stream.h"
#include "learners/neural/config.h"
#include "learners/neural/training_data.h"
#include "learners/neural/worker.h"

namespace priorfit::nn {

/// One fold's MLP on sparse rows. Its first layer is a table with a row for each term, of which a
/// step touches only those in its batch; the rest is an ordinary network.
class SparseNetwork {
 public:
  /// `plan` reads learned inputs. What the arguments point to must outlive it.
  SparseNetwork(const Tfidf& matrix, const TrainingData& data, size_t fold,
                std::shared_ptr<const Plan> plan, const NetworkConfig& config, Crew& crew,
                uint64_t seed);

  /// False if `stop` came first. Throws if training diverges.
  bool train_epoch(const StopSignal& stop);
  Matrix predict_validation() const;
  StagePtr deploy() const;

 private:
  /// The first layer's output, row-major and unpadded.
  std::vector<float> hidden(std::span<const uint32_t> rows) const;
  void step(Worker& worker);
  void update_table(std::span<const uint32_t> rows, const Tensor& gradient);

  const Tfidf* matrix_;
  const TrainingData* data_;
  size_t fold_;
  const NetworkConfig* config_;
  Crew* crew_;
  uint64_t seed_;
  size_t width_;
  size_t stride_;
  AlignedVector<float> table_;
  std::vector<float> squares_;  ///< By term: Adagrad's sum of its gradients' mean squares.
  Weights weights_;
  Optimizer optimizer_;
  BatchStream batches_;
  Storage input_gradient_;
  size_t steps_ = 0;
};

}  // namespace priorfit::nn
