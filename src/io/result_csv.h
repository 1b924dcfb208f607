#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "priorfit/explain.h"
#include "priorfit/model.h"

namespace priorfit {

struct CsvOptions {
  std::vector<std::string> keep;  ///< Columns of the input to write first.
  bool verbatim = false;          ///< See `csv_field`.
};

/// Writes a result for each row as CSV, batch by batch. Each call gives the batch's lines, after
/// the header if it is the first, and they last until the next.
class ResultCsv {
 public:
  ResultCsv(const Model& model, CsvOptions options);

  /// `prediction`, then `lower` and `upper` or a `proba_<label>` for each class. A row of NaN is
  /// left empty.
  std::string_view format(const Table& batch, const Predictions& predictions);
  /// Of one output: `prediction`, or `class` and `probability`; `base`; and each column's part. The
  /// class is `chosen`, or else a binary task's positive one, or else each row's predicted one.
  std::string_view format(const Table& batch, const Contributions& contributions,
                          std::optional<size_t> chosen);

 private:
  template <typename WriteRow>
  std::string_view write(const Table& batch, std::vector<std::string> names,
                         const WriteRow& write_row);
  void add_numbers(std::span<const double> values);

  Model model_;
  CsvOptions options_;
  std::vector<std::string> labels_;
  bool started_ = false;
  std::string text_;
};

}  // namespace priorfit
