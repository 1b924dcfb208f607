#include "model/scaling.h"

#include <algorithm>
#include <cmath>

#include "base/search.h"

namespace priorfit {

double ColumnScale::operator()(double value) const {
  if (knots.empty()) {
    const bool known = value >= 0 && value < static_cast<double>(values.size());
    return known ? values[static_cast<size_t>(value)] : missing;
  }
  if (std::isnan(value)) return missing;
  if (value <= knots.front()) return values.front();
  if (value >= knots.back()) return values.back();
  const size_t below = last_not_above(std::span(knots).first(knots.size() - 1), value);
  // In halves, as the distance between two doubles may be too large for one.
  const double width = knots[below + 1] / 2 - knots[below] / 2;
  const double share = width > 0 ? (value / 2 - knots[below] / 2) / width : 0;
  const double low = values[below];
  return low + share * (values[below + 1] - low);
}

void Scaling::apply(MatrixView features, Matrix& scaled) const {
  scaled.reset(features.rows, columns.size());
  for (size_t j = 0; j < columns.size(); ++j) {
    std::ranges::transform(features.column(columns[j].feature), scaled.column(j).begin(),
                           std::cref(columns[j]));
  }
}

}  // namespace priorfit
