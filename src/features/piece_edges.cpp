#include "features/piece_edges.h"

#include <algorithm>
#include <numeric>
#include <queue>

#include "features/sorted_sample.h"

namespace priorfit {
namespace {

/// The sums of a set of rows.
class Tally {
 public:
  explicit Tally(size_t channels) : sums_(channels) {}

  void add(const Observation& row, double sign) {
    double& sum = sums_[row.channel];
    squares_ -= sum * sum;
    sum += sign * row.weight * row.amount;
    squares_ += sum * sum;
    weight_ += sign * row.weight;
  }

  /// The squared error that predicting the mean saves.
  double explained() const { return weight_ > 0 ? squares_ / weight_ : 0; }

 private:
  std::vector<double> sums_;
  double squares_ = 0;
  double weight_ = 0;
};

struct Leaf {
  std::span<const Observation> rows;
  size_t cut = 0;
  double gain = 0;

  bool operator<(const Leaf& other) const { return gain < other.gain; }
};

Leaf with_best_cut(std::span<const Observation> rows, size_t channels) {
  constexpr size_t kLeastRows = 64;
  Tally left(channels);
  Tally right(channels);
  for (const Observation& row : rows) right.add(row, 1);
  const double whole = right.explained();
  Leaf leaf{.rows = rows};
  for (size_t cut = 1; cut + kLeastRows <= rows.size(); ++cut) {
    left.add(rows[cut - 1], 1);
    right.add(rows[cut - 1], -1);
    if (cut < kLeastRows || rows[cut - 1].value == rows[cut].value) continue;
    const double gain = left.explained() + right.explained() - whole;
    if (gain > leaf.gain) leaf = {.rows = rows, .cut = cut, .gain = gain};
  }
  return leaf;
}

}  // namespace

std::vector<double> quantile_edges(std::span<const double> values, size_t pieces) {
  const std::vector<double> sorted = sorted_sample(values);
  std::vector<double> edges(pieces + 1);
  for (size_t i = 0; i <= pieces; ++i) {
    edges[i] = quantile(sorted, static_cast<double>(i) / static_cast<double>(pieces));
  }
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  return edges;
}

std::vector<double> tree_edges(std::vector<Observation> rows, size_t channels, size_t pieces) {
  constexpr double kLeastGainPerRow = 1e-4;
  std::ranges::stable_sort(rows, {}, &Observation::value);
  std::vector<double> edges{rows.front().value, rows.back().value};
  std::priority_queue<Leaf> leaves;
  leaves.push(with_best_cut(rows, channels));
  while (leaves.size() < pieces &&
         leaves.top().gain >= kLeastGainPerRow * static_cast<double>(rows.size())) {
    const Leaf leaf = leaves.top();
    leaves.pop();
    edges.push_back(std::midpoint(leaf.rows[leaf.cut - 1].value, leaf.rows[leaf.cut].value));
    leaves.push(with_best_cut(leaf.rows.first(leaf.cut), channels));
    leaves.push(with_best_cut(leaf.rows.subspan(leaf.cut), channels));
  }
  std::ranges::sort(edges);
  return edges;
}

}  // namespace priorfit
