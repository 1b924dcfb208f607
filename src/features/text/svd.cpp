#include "features/text/svd.h"

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "base/random.h"
#include "table/splits.h"

namespace priorfit {
namespace {

constexpr size_t kMostRows = 20'000;
constexpr size_t kExtraColumns = 10;
constexpr size_t kIterations = 3;

using Dense = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Products of some rows of a matrix, X, with dense ones whose width is whole vectors.
struct Products {
  const Tfidf* matrix;
  Rows rows;
  ThreadPool* pool;

  /// Calls `use(first, block)` for each vector's worth of columns of Xᵀ × `dense`.
  template <typename Use>
  void transposed(const Dense& dense, const Use& use) const {
    pool->for_chunks(dense.cols(), kVectorLanes, [&](size_t first, size_t /*end*/) {
      AlignedVector<float> block(matrix->columns * kVectorLanes);
      for (size_t i = 0; i < rows.size(); ++i) {
        scatter_rows(matrix->rows[rows[i]], dense.data() + i * dense.cols() + first, kVectorLanes,
                     block.data());
      }
      use(first, block);
    });
  }

  /// X Xᵀ × `dense`.
  Dense round_trip(const Dense& dense) const {
    Dense result = Dense::Zero(dense.rows(), dense.cols());
    transposed(dense, [&](size_t first, const AlignedVector<float>& block) {
      for (size_t i = 0; i < rows.size(); ++i) {
        gather_rows(matrix->rows[rows[i]], block.data(), kVectorLanes,
                    result.data() + i * dense.cols() + first);
      }
    });
    return result;
  }
};

/// `basis` times the eigenvectors of basisᵀ × `image`, the greatest first, each divided by the root
/// of its eigenvalue. Directions that are only rounding error become zero.
Dense whitened(const Dense& basis, const Dense& image, std::vector<double>& roots) {
  constexpr float kNegligible = 1e-6F;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(basis.transpose() * image);
  const Eigen::ArrayXf values = solver.eigenvalues().reverse();
  const Eigen::ArrayXf kept = (values > kNegligible * values[0]).select(values.sqrt(), 0);
  roots.assign(kept.begin(), kept.end());
  const Eigen::VectorXf scales = (kept > 0).select(kept.inverse(), 0);
  return basis * (solver.eigenvectors().rowwise().reverse() * scales.asDiagonal());
}

}  // namespace

double svd_work(size_t rows, size_t entries, size_t components) {
  const auto sampled = static_cast<double>(std::min(rows, kMostRows));
  const auto width = static_cast<double>(round_up(components + kExtraColumns, kVectorLanes));
  return (kIterations + 1) * sampled * width *
         (0.15e-9 * static_cast<double>(entries) / static_cast<double>(rows) + 0.15e-9 * width);
}

Svd truncated_svd(const Tfidf& matrix, size_t rows, size_t components, uint64_t seed,
                  ThreadPool& pool) {
  Random random(seed);
  Products products{.matrix = &matrix, .rows = row_range(0, rows), .pool = &pool};
  if (rows > kMostRows) {
    random.choose(std::span(products.rows), kMostRows);
    products.rows.resize(kMostRows);
  }
  Svd svd{.stride = round_up(components + kExtraColumns, kVectorLanes),
          .work = svd_work(rows, matrix.rows.items().size(), components)};
  Dense basis(products.rows.size(), svd.stride);
  std::generate_n(basis.data(), basis.size(),
                  [&] { return static_cast<float>(random.uniform() - 0.5); });
  for (size_t iteration = 0; iteration < kIterations; ++iteration) {
    const Dense image = products.round_trip(basis);
    basis = whitened(image, image, svd.values);
  }
  svd.vectors.resize(matrix.columns * svd.stride);
  products.transposed(whitened(basis, products.round_trip(basis), svd.values),
                      [&](size_t first, const AlignedVector<float>& block) {
                        for (size_t term = 0; term < matrix.columns; ++term) {
                          std::copy_n(&block[term * kVectorLanes], kVectorLanes,
                                      &svd.vectors[term * svd.stride + first]);
                        }
                      });
  svd.values.resize(components);
  return svd;
}

}  // namespace priorfit
