#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "base/matrix.h"
#include "base/simd.h"
#include "model/link.h"
#include "model/neural/forward.h"
#include "model/neural/weights.h"

namespace priorfit::nn {

/// Receives one member's predictions for the rows from `first_row` on.
using MemberSink = std::function<void(size_t member, size_t first_row, const Matrix& predictions)>;

/// How a member's raw scores become predictions: link(centre + scale × score), with the sum kept
/// within the range that training saw.
struct ScoreMap {
  Link link = Link::kIdentity;
  double centre = 0;
  double scale = 1;
  double low = std::numeric_limits<double>::lowest();
  double high = std::numeric_limits<double>::max();

  /// Hands `sink` the predictions of each member in `tile`, one at a time in `buffer`.
  void apply(Members tile, const Tensor& scores, size_t first_row, Matrix& buffer,
             const MemberSink& sink) const;
};

/// The stage that predicts by averaging the members of a network. It computes in float32.
class Network {
 public:
  /// One thread's memory.
  struct Scratch {
    Tapes tapes;
    std::vector<float> inputs;
    std::vector<uint32_t> rows;
    Matrix member;
  };

  Network(Weights weights, const ScoreMap& score_map);

  const Weights& weights() const { return weights_; }
  const ScoreMap& score_map() const { return score_map_; }
  size_t members() const { return weights_.plan().members; }
  size_t outputs() const { return link_outputs(score_map_.link, weights_.plan().outputs()); }

  /// A row's result does not depend on its batch.
  void predict(MatrixView inputs, Scratch& scratch, Matrix& predictions) const;
  void predict_members(MatrixView inputs, Scratch& scratch, const MemberSink& sink) const;

 private:
  Weights weights_;
  AlignedVector<float> panels_;
  ScoreMap score_map_;
};

}  // namespace priorfit::nn
