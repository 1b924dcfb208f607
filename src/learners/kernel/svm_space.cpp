#include "learners/kernel/svm_space.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "learners/scaled_table.h"

namespace priorfit {
namespace {

using enum Parameter::Kind;
using enum Parameter::Law;

constexpr std::array kMethods{"svm", "ridge"};
constexpr std::array kKernels{"rbf", "laplace"};

// clang-format off
// NOLINTBEGIN(modernize-use-designated-initializers): a table reads better by position
constexpr auto kParameters = std::to_array<Parameter>({
    choice("method", kMethods, "svm", "SVC or SVR by LIBSVM, or kernel ridge.", kUniform),
    choice("kernel", kKernels, "rbf", "exp(-gamma × distance), on squared Euclidean or Manhattan distance.", kUniform),
    {"gamma_scale", kReal, 2, {1e-6, 1e6}, kLogUniform, {0.1, 8},
     "gamma times the mean distance between rows; 2 is scikit-learn's default."},
    {"C", kReal, 0, {0, 1000}, kDefault, {},
     "1 / the penalty. 0 follows a path from 0.25 up by factors of 4, and keeps the best."},
    {"epsilon", kReal, 0.1, {0, 10}, kDefault, {},
     "The error that SVR ignores, in standard deviations of the target."},
    {"weigh_columns", kFlag, 0, {0, 1}, kUniform, {0, 1},
     "Scale each input by how much a first fit depends on it."},
    {"max_rows", kInteger, 3000, {2, 10'000}, kDefault, {},
     "A fold with more training rows learns from a sample."},
    choice("scaling", kScalings, "standard", "Of numbers.", kUniform),
    choice("encoder", kEncodings, "one-hot", "Of categories.", kUniform),
});
// NOLINTEND(modernize-use-designated-initializers)
// clang-format on

}  // namespace

const Space& svm_space() {
  static const Space space({kParameters});
  return space;
}

SvmParams read_svm_params(const Params& params) {
  const ParamReader given{.space = &svm_space(), .params = &params};
  return {.ridge = given.get("method") == 1,
          .kernel = given.get<SupportRows::Kernel>("kernel"),
          .gamma_scale = given.get("gamma_scale"),
          .c = given.get("C"),
          .epsilon = given.get("epsilon"),
          .weigh_columns = given.get<bool>("weigh_columns"),
          .max_rows = given.get<size_t>("max_rows"),
          .scaling = given.get<ScalingMethod>("scaling"),
          .encoding = given.get<Encoding>("encoder")};
}

Params draw_svm(size_t id) {
  if (id == 0) {
    return {{"method", "ridge"},
            {"kernel", "laplace"},
            {"gamma_scale", 0.7},
            {"scaling", "robust"},
            {"weigh_columns", true}};
  }
  if (id == 1) return {{"gamma_scale", 0.7}, {"scaling", "robust"}};
  Random random(derive_seed(4, id));
  Params params = svm_space().sample(random);
  params["encoder"] = random.pick({"one-hot", "one-hot", "m-estimate"});
  return params;
}

double estimate_svm_work(const Params& params, const Dataset& data) {
  const SvmParams read = read_svm_params(params);
  const auto rows = static_cast<double>(std::min(read.max_rows, data.training_rows));
  const TargetSchema& target = data.schema.target;
  const auto scores = static_cast<double>(target.scores());
  const double similarity = 0.5e-9 + 0.03e-9 * static_cast<double>(count_inputs(data.schema));
  const double weighing = read.weigh_columns ? similarity + scores * 2e-9 : 0;
  return rows * rows * (similarity + weighing + scores * (read.ridge ? 12e-9 : 30e-9)) +
         rows * static_cast<double>(data.training_rows) * similarity;
}

Params hasten_svm(Params params, double speedup) {
  constexpr double kFewestRows = 500;
  params["max_rows"] =
      std::max(kFewestRows, std::floor(svm_space().value(params, "max_rows") / std::sqrt(speedup)));
  return params;
}

}  // namespace priorfit
