#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/matrix.h"
#include "priorfit/config.h"
#include "table/dataset.h"
#include "table/splits.h"

namespace priorfit::reference {

/// Row-major features, as LightGBM and the other peers take them.
std::vector<double> row_major(const Matrix& features, const Rows& rows);
std::vector<double> row_major(const Matrix& features);

/// liblightgbm, through its C API: the reference in tests and the peer in benchmarks.
class LightGbm {
 public:
  /// Loads a model in LightGBM's text format.
  explicit LightGbm(const std::string& model_text);
  /// Trains with priorfit's hyperparameters and early-stopping rule.
  LightGbm(const Dataset& data, const Fold& fold, const Params& params, int threads);

  /// Of binning and boosting, without copying the data into LightGBM's layout.
  double training_seconds() const { return seconds_; }
  size_t leaves() const;

  /// Row-major outputs; for a binary task, the second class's probability alone.
  std::vector<double> predict(std::span<const double> rows, size_t columns) const;
  /// The same in priorfit's layout.
  Matrix predict(const Matrix& features, Task task) const;

  /// Sets up `predict_row`, which is LightGBM's fastest call for one row.
  void prepare_rows(size_t columns);
  void predict_row(const double* row, double* out) const;

 private:
  using Handle = std::unique_ptr<void, int (*)(void*)>;

  static Handle make_dataset(const Dataset& data, const Rows& rows, std::span<const double> values,
                             const std::string& settings, void* bins_from);

  std::vector<Handle> datasets_;
  Handle booster_{nullptr, nullptr};
  Handle row_config_{nullptr, nullptr};
  int rounds_ = -1;
  double seconds_ = 0;
};

}  // namespace priorfit::reference
