#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "base/stop_signal.h"
#include "base/thread_pool.h"
#include "learners/linear/design.h"

namespace priorfit {

/// A regression's loss is always half the squared error. The last two take each class against the
/// rest, with targets of ±1.
enum class LinearLoss : uint8_t { kLogistic, kSquaredHinge, kSquared };

struct LinearTask {
  Design design;
  AlignedVector<float> targets;  ///< A class's position, or a value; padded as the design is.
  AlignedVector<float> weights;  ///< Zero in the padding.
  size_t scores = 1;
  bool classifies = false;
  LinearLoss loss = LinearLoss::kLogistic;
};

/// Minimises the weighted sum of the rows' losses plus penalty / 2 × |weights|², as scikit-learn
/// does with C = 1 / penalty. Intercepts go free. Each call starts from the last one's result.
class LinearSolver {
 public:
  LinearSolver(LinearTask task, ThreadPool& pool);

  /// To convergence, by L-BFGS. False if `stop` came first.
  bool solve(double penalty, const StopSignal& stop);
  /// One epoch of averaged stochastic gradient descent, on small runs of rows in random order.
  bool descend(double penalty, double learning_rate, Random& random, const StopSignal& stop);

  /// For each score, a weight for each column and then the intercept.
  std::span<const double> solution() const { return solution_; }
  double work() const { return work_; }

 private:
  /// The loss of a run of rows; adds their gradient to `gradient`.
  double add_rows(size_t begin, size_t end, std::span<const float> point,
                  std::span<double> gradient, AlignedVector<float>& scratch) const;
  double evaluate(double penalty, std::span<const double> point, std::span<double> gradient);
  bool is_intercept(size_t index) const { return index % squares_.size() == squares_.size() - 1; }
  double pass_work() const;

  LinearTask task_;
  ThreadPool* pool_;
  std::vector<double> squares_;  ///< Each column's weighted sum of squares, and the weights' sum.
  std::vector<double> solution_;
  std::vector<double> iterate_;  ///< Descent's own, of which the solution is the average.
  size_t epochs_ = 0;
  double work_ = 0;
};

}  // namespace priorfit
