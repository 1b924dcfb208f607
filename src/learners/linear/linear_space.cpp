#include "learners/linear/linear_space.h"

#include <array>

namespace priorfit {
namespace {

using enum Parameter::Kind;
using enum Parameter::Law;

constexpr std::array kLosses{"logistic", "squared-hinge", "squared"};
constexpr std::array kSolvers{"lbfgs", "sgd"};

// clang-format off
// NOLINTBEGIN(modernize-use-designated-initializers): a table reads better by position
constexpr auto kParameters = std::to_array<Parameter>({
    choice("loss", kLosses, "logistic",
           "A classifier's: logistic regression, a linear SVM or ridge. A regression is always ridge.", kUniform),
    {"C", kReal, 0, {0, 1e9}, kDefault, {},
     "1 / the L2 penalty, as in scikit-learn. 0 follows a path of ever weaker penalties and keeps the best; with sgd, 0 is 1."},
    choice("scaling", kScalings, "standard", "Of numbers.", kUniform),
    choice("encoder", kEncodings, "one-hot", "Of categories.", kUniform),
    choice("solver", kSolvers, "lbfgs", "sgd is averaged stochastic gradient descent, which stops early."),
    {"learning_rate", kReal, 1, {1e-6, 100}, kDefault, {},
     "Of sgd, as a multiple of a safe step."},
    {"epochs", kInteger, 100, {1, 1e6}, kDefault, {},
     "Most passes of sgd."},
});
// NOLINTEND(modernize-use-designated-initializers)
// clang-format on

}  // namespace

const Space& linear_space() {
  static const Space space({kParameters});
  return space;
}

LinearParams read_linear_params(const Params& params) {
  const ParamReader given{.space = &linear_space(), .params = &params};
  return {.loss = given.get<LinearLoss>("loss"),
          .c = given.get("C"),
          .scaling = given.get<ScalingMethod>("scaling"),
          .encoding = given.get<Encoding>("encoder"),
          .stochastic = given.get("solver") == 1,
          .learning_rate = given.get("learning_rate"),
          .epochs = given.get<size_t>("epochs")};
}

Params draw_linear(size_t id) {
  constexpr std::array kOrder{"robust", "standard", "quantile"};
  Params params{{"scaling", kOrder.at(id % kOrder.size())}};
  if (id >= kOrder.size()) {
    params.insert({{"loss", "squared-hinge"}, {"encoder", "m-estimate"}});
  }
  return params;
}

double estimate_linear_work(const Params& /*params*/, const Dataset& data) {
  constexpr double kPasses = 150;
  double per_row = 3e-9;
  for (const Feature& feature : data.schema.features()) {
    per_row += feature.levels > 0 ? 1.5e-9 : 0.12e-9;
  }
  const TargetSchema& target = data.schema.target;
  return kPasses * per_row * static_cast<double>(data.training_rows * (target.scores()));
}

}  // namespace priorfit
