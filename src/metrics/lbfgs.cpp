#include "metrics/lbfgs.h"

#include <Eigen/Core>
#include <cmath>
#include <deque>
#include <ranges>
#include <utility>

namespace priorfit {
namespace {

using Vector = Eigen::VectorXd;

/// The inverse Hessian that the last few steps imply.
class History {
 public:
  explicit History(Vector inverse_diagonal) : inverse_diagonal_(std::move(inverse_diagonal)) {}

  void add(Vector step, Vector change) {
    constexpr size_t kSteps = 12;
    const double curvature = step.dot(change);
    if (curvature <= 0) return;
    scale_ = curvature / change.dot(inverse_diagonal_.cwiseProduct(change));
    if (pairs_.size() == kSteps) pairs_.pop_front();
    pairs_.push_back(
        {.step = std::move(step), .change = std::move(change), .curvature = curvature});
  }

  Vector direction(const Vector& gradient) {
    Vector direction = -gradient;
    for (Pair& pair : pairs_ | std::views::reverse) {
      pair.share = pair.step.dot(direction) / pair.curvature;
      direction -= pair.share * pair.change;
    }
    direction.array() *= scale_ * inverse_diagonal_.array();
    for (const Pair& pair : pairs_) {
      direction += (pair.share - pair.change.dot(direction) / pair.curvature) * pair.step;
    }
    return direction;
  }

 private:
  struct Pair {
    Vector step, change;
    double curvature = 0;
    double share = 0;
  };

  Vector inverse_diagonal_;
  double scale_ = 1;
  std::deque<Pair> pairs_;
};

}  // namespace

bool minimize(const Objective& objective, std::vector<double>& point,
              const MinimizeOptions& options) {
  constexpr double kSufficientShare = 1e-4;
  constexpr int kMostBacktracks = 12;
  Eigen::Map<Vector> x(point.data(), std::ssize(point));
  History history(
      options.curvatures.empty()
          ? Vector::Ones(x.size()).eval()
          : Eigen::Map<const Vector>(options.curvatures.data(), x.size()).cwiseInverse().eval());
  Vector gradient(x.size());
  Vector next_gradient(x.size());
  double value = objective(point, {gradient.data(), point.size()});
  for (size_t step = 0, small_steps = 0; step < options.max_steps && small_steps < 2; ++step) {
    if (options.stopped && options.stopped()) return false;
    Vector move = history.direction(gradient);
    double next_value = value;
    for (int backtracks = 0;; ++backtracks) {
      const Vector next = x + move;
      next_value = objective({next.data(), point.size()}, {next_gradient.data(), point.size()});
      const double slope = gradient.dot(move);
      if (next_value <= value + kSufficientShare * slope) break;
      if (backtracks == kMostBacktracks || -slope < options.tolerance * std::abs(value)) {
        return true;
      }
      // To the least of the parabola through what is known, or by a fixed factor if that is far.
      move *= std::fmin(0.5, std::fmax(0.02, -slope / (2 * (next_value - value - slope))));
    }
    x += move;
    small_steps = value - next_value <= options.tolerance * std::abs(value) ? small_steps + 1 : 0;
    value = next_value;
    history.add(std::move(move), next_gradient - gradient);
    gradient.swap(next_gradient);
  }
  return true;
}

}  // namespace priorfit
