#include "model/text/projection.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/text/projection.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/sparse-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

void add_products(const SparseRows& rows, const hwy::bfloat16_t* matrix, Matrix& scores) {
  const size_t width = scores.columns();
  std::array<float, kLanes> sums{};
  for (size_t row = 0; row < rows.rows(); ++row) {
    for (size_t first = 0; first < width; first += kLanes) {
      store(gather(rows[row], matrix + first, width), sums.data());
      for (size_t k = first; k < std::min(width, first + kLanes); ++k) {
        scores(row, k) += sums[k - first];
      }
    }
  }
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(add_products);

Projection Projection::of(std::span<const float> values, size_t stride, Readout readout) {
  const size_t width = readout.scores();
  const size_t terms = values.size() / stride;
  Projection projection{.matrix = std::vector<hwy::bfloat16_t>(terms * width + kVectorLanes),
                        .readout = std::move(readout)};
  for (size_t term = 0; term < terms; ++term) {
    std::ranges::transform(values.subspan(term * stride, width), &projection.matrix[term * width],
                           [](float weight) { return hwy::BF16FromF32(weight); });
  }
  return projection;
}

size_t Projection::terms() const { return (matrix.size() - kVectorLanes) / readout.scores(); }

void Projection::add_scores(const SparseRows& rows, size_t first_term, Matrix& scores) const {
  HWY_DYNAMIC_DISPATCH(add_products)(rows, &matrix[first_term * readout.scores()], scores);
}

void Projection::finish(Matrix& scores, Matrix& predictions) const {
  for (size_t row = 0; unit_length && row < scores.rows(); ++row) {
    double squares = 1e-30;
    for (size_t k = 0; k < scores.columns(); ++k) squares += scores(row, k) * scores(row, k);
    const double factor = 1 / std::sqrt(squares);
    for (size_t k = 0; k < scores.columns(); ++k) scores(row, k) *= factor;
  }
  readout.apply(scores.rows(), scores, predictions);
}

}  // namespace priorfit
#endif
