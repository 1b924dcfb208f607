#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/matrix.h"
#include "base/thread_pool.h"
#include "priorfit/model.h"
#include "priorfit/schema.h"
#include "priorfit/table.h"
#include "table/levels.h"
#include "table/texts.h"

namespace priorfit {

/// Turns raw cells into `Schema::features()`: numbers, category codes and date parts. Missing,
/// unreadable and unseen values all become NaN. Texts are passed on, and their summaries left at
/// zero. Immutable.
class Encoder {
 public:
  struct Input {
    ColumnSchema column;
    size_t first_feature = 0;
    size_t features = 1;
    LevelIndex levels;
  };

  explicit Encoder(const Schema& schema);

  std::span<const Input> inputs() const { return inputs_; }
  size_t features() const { return features_; }

  /// Encodes one cell per input, spelled as at fit, into a row of `features`. Throws InputError on
  /// an unreadable one.
  void encode_row(std::span<const Cell> cells, Matrix& features, size_t row) const;

  /// Adds that row's texts.
  void add_texts(std::span<const Cell> cells, TextCells& texts) const;
  /// Those of the given rows of a table or, if none are given, of all.
  TextCells texts_of(const Table& table, std::span<const size_t> rows = {}) const;
  TextView view_of(const TextCells& texts, size_t rows) const {
    return {.cells = &texts, .rows = rows, .columns = text_inputs_.size()};
  }

 private:
  std::vector<Input> inputs_;
  std::vector<size_t> text_inputs_;
  size_t features_ = 0;
};

/// Encodes the batches of one table, remembering its spelling and the cells it could not use.
class TableEncoder {
 public:
  TableEncoder(const Encoder& encoder, const Spelling& hints);

  /// Encodes the given rows or, if none are given, all. `done` is told of each column once it is
  /// encoded. Throws InputError if a column is absent or ambiguous.
  Matrix encode(const Table& batch, ThreadPool& pool, std::span<const size_t> rows = {},
                const std::function<void(const Column&)>& done = {});
  /// One warning for each column that had unreadable cells, many unseen or missing ones, or many
  /// far outside the training rows' range.
  void report(const WarningSink& warn) const;

 private:
  struct OddCells {
    size_t count = 0;
    std::string first;  ///< Its place and text.

    void add(const Table& batch, size_t row, const Column& column);
  };

  struct ColumnState {
    Spelling spelling;
    OddCells unusable;
    OddCells far_out;
    size_t missing = 0;
  };

  void encode_column(const Table& batch, std::span<const size_t> rows, size_t input,
                     const Column& column, Matrix& features);

  const Encoder* encoder_;
  Spelling hints_;
  std::vector<ColumnState> states_;
  size_t rows_ = 0;
};

}  // namespace priorfit
