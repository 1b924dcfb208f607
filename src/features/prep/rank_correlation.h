#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace priorfit {

/// Spearman's correlation of binned columns with one target. Rows in bin 0 are left out.
class RankCorrelation {
 public:
  explicit RankCorrelation(std::span<const double> target);

  /// Zero where it is undefined.
  double operator()(std::span<const uint8_t> bins) const;

 private:
  std::vector<double> ranks_;
};

}  // namespace priorfit
