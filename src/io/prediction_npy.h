#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/text.h"
#include "priorfit/model.h"

namespace priorfit {

/// Gathers predictions for a file in NumPy's format. A row is a value, a value and its bounds, or
/// probabilities.
class PredictionNpy {
 public:
  void add(const Predictions& predictions);
  /// The header states the number of rows, so nothing can be written before the last.
  std::string bytes() const;

 private:
  size_t width_ = 1;
  std::vector<double> values_;
};

inline bool names_npy(const std::filesystem::path& path) {
  return is_word(path.extension().string(), ".npy");
}

}  // namespace priorfit
