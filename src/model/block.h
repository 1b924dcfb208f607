#pragma once

#include <cstddef>
#include <span>

#include "base/matrix.h"
#include "model/graph.h"
#include "model/model_parts.h"

namespace priorfit {

/// Rows that pass through a graph together: enough to repay reading each tree, few enough that
/// their bins stay in the cache.
constexpr size_t kBlockRows = 1024;

/// A stretch of a block's rows, as a graph reads them.
struct BlockView {
  MatrixView features;
  TextView texts;

  const Matrix& run(const Graph& graph, Graph::Scratch& scratch) const {
    return graph.run(features, scratch, texts);
  }
};

/// Some rows, encoded for a model.
struct Block {
  Matrix features;
  TextCells texts;

  /// A whole table's, with warnings about its cells.
  static Block of(const Model::Parts& model, const Table& table, const PredictOptions& options,
                  ThreadPool& pool);

  size_t rows() const { return features.rows(); }
  void reset(const Encoder& encoder, size_t rows);
  /// Rows must be set in order.
  void set_row(const Encoder& encoder, std::span<const Cell> cells, size_t row);

  BlockView view(const Encoder& encoder, size_t begin, size_t end) const;
  /// The same, after filling in the features that stand for texts.
  BlockView summarized(const Model::Parts& model, size_t begin, size_t end,
                       Graph::Scratch& scratch);
};

/// Predicts every row, and leaves the block summarised. `interval` is as in `PredictOptions`.
Predictions predict_block(const Model::Parts& model, Block& block, ThreadPool& pool,
                          std::optional<double> interval = std::nullopt);

}  // namespace priorfit
