#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "model/block.h"
#include "priorfit/explain.h"

namespace priorfit {

/// Predicts rows that are put together from the columns of other rows, a block at a time.
class Mixer {
 public:
  /// Takes each prediction, in order, with the tag that its row was given.
  using Sink = std::function<void(size_t tag, std::span<const double> prediction)>;

  Mixer(const Model::Parts& model, Sink sink);

  /// These change the row in hand. `from` is summarised, and outlives the mixer.
  void take_all(const Block& from, size_t row);
  /// False if it had that value already.
  bool take(size_t input, const Block& from, size_t row);

  /// Queues the row in hand.
  void emit(size_t tag);
  /// Predicts what is queued.
  void flush();

 private:
  const Model::Parts* model_;
  Sink sink_;
  std::vector<size_t> text_positions_;  ///< By input: how many texts come before it.
  std::vector<double> features_;
  std::vector<std::string_view> texts_;
  Block queued_;
  std::vector<size_t> tags_;
  Graph::Scratch scratch_;
  std::vector<double> prediction_;
};

/// A seeded sample of `count` rows, or all if there are no more.
Table sample_of(const Table& table, size_t count);

/// `count` rows of the background, or fewer.
Table background_rows(const Model& model, const ExplainOptions& options, size_t count);

}  // namespace priorfit
