#include <svm.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <stdexcept>

#include "base/buffer.h"
#include "learners/kernel/solvers.h"

namespace priorfit {

std::vector<DualSolution> solve_svm(const Gram& gram, std::span<const std::vector<double>> targets,
                                    double c, bool regression, double epsilon,
                                    const StopSignal& stop) {
  static std::once_flag silenced;
  std::call_once(silenced, [] { svm_set_print_string_function([](const char* /*message*/) {}); });

  // LIBSVM's layout: a row's own number from 1, its similarities, and an end mark.
  const size_t width = gram.rows + 2;
  Buffer<svm_node> nodes;
  nodes.reserve(gram.rows * width);
  std::vector<svm_node*> rows(gram.rows);
  for (size_t i = 0; i < gram.rows; ++i) {
    svm_node* row = rows[i] = nodes.data() + i * width;
    row[0] = {.index = 0, .value = static_cast<double>(i + 1)};
    for (size_t j = 1; j <= gram.rows; ++j) {
      row[j] = {.index = static_cast<int>(j), .value = gram.values[i * gram.stride + j - 1]};
    }
    row[width - 1] = {.index = -1, .value = 0};
  }
  const svm_parameter settings{.svm_type = regression ? EPSILON_SVR : C_SVC,
                               .kernel_type = PRECOMPUTED,
                               .cache_size = 100,
                               .eps = 1e-2,
                               .C = c,
                               .p = epsilon,
                               .shrinking = 1};
  std::vector<DualSolution> solutions;
  for (std::vector<double> labels : targets) {
    if (!solutions.empty() && stop.raised()) break;
    DualSolution& solution = solutions.emplace_back(
        DualSolution{.coefficients = std::vector<float>(gram.rows), .intercept = labels.front()});
    if (std::ranges::count(labels, labels.front()) == std::ssize(labels)) continue;
    const svm_problem problem{
        .l = static_cast<int>(gram.rows), .y = labels.data(), .x = rows.data()};
    if (const char* fault = svm_check_parameter(&problem, &settings)) {
      throw std::runtime_error(fault);
    }
    const auto destroy = [](svm_model* model) { svm_free_and_destroy_model(&model); };
    const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&problem, &settings));
    // With labels of ±1, it always takes +1 for the positive side.
    solution.intercept = -model->rho[0];
    for (int i = 0; i < model->l; ++i) {
      solution.coefficients[static_cast<size_t>(model->sv_indices[i] - 1)] =
          static_cast<float>(model->sv_coef[0][i]);
    }
    solution.work =
        (regression ? 14e-9 : 8e-9) * static_cast<double>(gram.rows) * model->l * (1 + c / 16);
  }
  solutions.front().work += 4e-9 * static_cast<double>(gram.rows * width);
  return solutions;
}

}  // namespace priorfit
