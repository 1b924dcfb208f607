#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>

#include "arrays.h"
#include "bindings.h"
#include "compare/elo.h"
#include "compare/predictions.h"
#include "compare/significance.h"
#include "metrics/assessment.h"
#include "metrics/ensemble.h"
#include "table/choices.h"

namespace priorfit::python {
namespace {

using Table2d = Given<double, 2>;

Matrix to_matrix(const Table2d& values) {
  Matrix matrix(values.shape(0), values.shape(1));
  for (size_t row = 0; row < matrix.rows(); ++row) {
    for (size_t k = 0; k < matrix.columns(); ++k) matrix(row, k) = values(row, k);
  }
  if (matrix.values().empty() ||
      !std::ranges::all_of(matrix.values(), [](double x) { return std::isfinite(x); })) {
    reject("the values must be finite, and there must be some");
  }
  return matrix;
}

/// They must have the same columns and, if `alike`, the same rows.
std::vector<Matrix> to_matrices(const std::vector<Table2d>& arrays, bool alike) {
  std::vector<Matrix> matrices(arrays.size());
  std::ranges::transform(arrays, matrices.begin(), to_matrix);
  if (matrices.empty() || std::ranges::any_of(matrices, [&](const Matrix& other) {
        return other.columns() != matrices[0].columns() ||
               (alike && other.rows() != matrices[0].rows());
      })) {
    reject("there must be some arrays, of one shape");
  }
  return matrices;
}

Array<double> to_doubles(const Matrix& matrix) {
  std::vector<double> values(matrix.values().size());
  write_rows(matrix.view(), values.data());
  return to_array(std::move(values), {matrix.rows(), matrix.columns()});
}

/// Labels, and predictions for them: a column of values, or one for each class.
class Scored {
 public:
  Scored(const Given<double>& labels, const Table2d& predictions)
      : labels_{.values = {labels.data(), labels.data() + labels.size()},
                .weights = std::vector<double>(labels.size(), 1)},
        predictions_(to_matrix(predictions)) {
    const size_t width = predictions_.columns();
    if (width > 1) {
      target_ = {.task = width == 2 ? Task::kBinary : Task::kMulticlass,
                 .classes = std::vector<std::string>(width),
                 .positive_class = 1};
    }
    const auto known = [&](double label) {
      return width == 1 || (label >= 0 && label < static_cast<double>(width));
    };
    if (labels_.size() != predictions_.rows() || !std::ranges::all_of(labels_.values, known)) {
      reject("the predictions do not suit the labels");
    }
  }

  Outcomes outcomes() const {
    return {.target = &target_, .labels = &labels_, .predictions = &predictions_};
  }
  double loss(const std::string& metric) const {
    return find_metric(metric, target_.task).loss(outcomes());
  }

  nb::list bins() const {
    nb::list found;
    for (const ValidationBin& bin : bin_predictions(outcomes(), true)) {
      found.append(nb::make_tuple(bin.share, bin.predicted, bin.actual));
    }
    return found;
  }

  /// Greedy selection among predictions of the same shape as these.
  std::vector<double> blend(const std::vector<Table2d>& arrays, const std::string& name) const {
    const std::vector<Matrix> matrices = to_matrices(arrays, true);
    if (matrices[0].rows() != predictions_.rows() ||
        matrices[0].columns() != predictions_.columns()) {
      reject("the predictions do not suit the labels");
    }
    std::vector<const Matrix*> candidates(matrices.size());
    std::ranges::transform(matrices, candidates.begin(), [](const Matrix& one) { return &one; });
    const Metric& metric = find_metric(name, target_.task);
    const Judge judge = [&](const Matrix& mean) {
      return metric.loss({.target = &target_, .labels = &labels_, .predictions = &mean});
    };
    ThreadPool alone(1);
    return select_ensemble(candidates, judge, {.steps = kEnsembleSteps}, alone).weights;
  }

 private:
  TargetSchema target_;
  Labels labels_;
  Matrix predictions_;
};

/// A metric's own name, whether it is for regression, and whether more is better.
nb::tuple describe_metric(const std::string& name) {
  const Metric& metric = find_any_metric(name);
  return nb::make_tuple(metric.name, metric.for_regression, metric.higher_is_better);
}

nb::list rate(const std::vector<Table2d>& tables, size_t anchor) {
  const std::vector<Matrix> losses = to_matrices(tables, false);
  if (anchor >= losses[0].columns()) throw nb::index_error();
  nb::list ratings;
  for (const auto& [elo, low, high] : compare::rate(losses, anchor)) {
    ratings.append(nb::make_tuple(elo, low, high));
  }
  return ratings;
}

}  // namespace

void bind_statistics(nb::module_& module) {
  using compare::Ranking;
  nb::class_<Scored>(module, "Scored")
      .def(nb::init<const Given<double>&, const Table2d&>())
      .def("loss", &Scored::loss)
      .def("bins", &Scored::bins)
      .def("blend", &Scored::blend)
      .def("no_better_than_prior",
           [](const Scored& self) { return compare::no_better_than_prior(self.outcomes()); });
  nb::class_<Ranking>(module, "Ranking")
      .def("__init__",
           [](Ranking* made, const Table2d& losses, bool on_folds) {
             std::construct_at(made, compare::rank_contenders(to_matrix(losses), on_folds));
           })
      .def("ranks", [](const Ranking& self) { return to_doubles(self.ranks); })
      .def("adjusted_p", [](const Ranking& self) { return to_doubles(self.adjusted_p); })
      .def_ro("merits", &Ranking::merits)
      .def_ro("order", &Ranking::order)
      .def_ro("overall_p", &Ranking::overall_p)
      .def_ro("groups", &Ranking::groups);
  module.def("describe_metric", describe_metric);
  module.def("default_metric", [](const std::string& task) {
    return default_metric(parse_choice<Task>("task", task)).name;
  });
  module.def("rate", rate);
  module.def("average", [](const std::vector<Table2d>& predictions, const std::string& how) {
    return to_doubles(compare::average(to_matrices(predictions, true),
                                       parse_choice<compare::Averaging>("averaging", how)));
  });
}

}  // namespace priorfit::python
