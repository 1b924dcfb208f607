#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "base/random.h"

namespace priorfit::meta {

using Index = Eigen::Index;
/// A row per table row, unless a comment says otherwise.
using Values = Eigen::ArrayXXf;
using Vector = Eigen::ArrayXf;

/// A draw from 0 to 1, which maps onto any range. Integer ranges leave out their upper end.
struct Share {
  double value = 0;

  float uniform(double low, double high) const;
  float log_uniform(double low, double high) const;
  Index integer(Index low, Index end) const;
  Index log_integer(Index low, Index end) const;
  /// With a chance of falling on either end exactly.
  Share edged() const;
};

/// The laws that priors draw from.
class Draws {
 public:
  explicit Draws(uint64_t seed) : random_(seed) {}

  Random& random() { return random_; }
  Share plain() { return {random_.uniform()}; }
  /// Uses of one name share a beta law, so a setting is correlated across a task.
  Share setting(std::string_view name);

  bool coin(double chance = 0.5) { return random_.uniform() < chance; }
  Index below(Index end) { return random_.below(static_cast<size_t>(end)); }
  /// A position, with chances in proportion to `weights`.
  Index weighted(const Vector& weights);
  /// `count` different numbers below `end`, in random order.
  std::vector<Index> distinct(Index count, Index end);
  template <typename T>
  const T& one_of(std::span<const T> items) {
    return items[random_.below(items.size())];
  }

  float normal() { return static_cast<float>(random_.normal()); }
  float cauchy();
  float exponential(double mean);
  /// With a scale of 1.
  double gamma(double shape);
  double beta(double a, double b);
  Values normals(Index rows, Index columns);
  Values uniforms(Index rows, Index columns, double low, double high);

 private:
  struct BetaLaw {
    double mean = 0;
    double strength = 0;
  };

  double log_gamma(double shape);

  Random random_;
  std::map<std::string_view, BetaLaw> settings_;
};

/// Columns of mean 0 and, but for `softening`, standard deviation 1.
Values standardized(const Values& x, float softening = 1e-4F);
Vector column_deviations(const Values& x);
Values multiply(const Values& a, const Values& b);
/// Of each row.
Values softmax(const Values& logits);
/// |x| to the power of `exponent`.
Values magnitude_to(const Values& x, float exponent);
Values pick_rows(const Values& x, std::span<const Index> rows);
Values pick_columns(const Values& x, std::span<const Index> columns);
Values side_by_side(std::span<const Values> parts);

}  // namespace priorfit::meta
