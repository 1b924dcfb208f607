#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace priorfit {

/// A read-only window on column-major numbers.
struct MatrixView {
  const double* data = nullptr;
  size_t rows = 0;
  size_t columns = 0;
  size_t stride = 0;  ///< From one column to the next.

  std::span<const double> column(size_t index) const { return {data + index * stride, rows}; }
  MatrixView slice(size_t first_row, size_t count) const {
    return {.data = data + first_row, .rows = count, .columns = columns, .stride = stride};
  }
};

/// Copies `matrix` to `out`, row after row.
template <typename T>
void write_rows(MatrixView matrix, T* out) {
  for (size_t j = 0; j < matrix.columns; ++j) {
    for (size_t row = 0; row < matrix.rows; ++row) {
      out[row * matrix.columns + j] = static_cast<T>(matrix.column(j)[row]);
    }
  }
}

/// Leaves new items unset, so that their pages cost nothing until they are written.
template <typename T>
struct UnsetAllocator : std::allocator<T> {
  template <typename Item>
  void construct(Item* /*item*/) {}
};

/// Column-major numbers: features, or predictions with a column per output.
class Matrix {
 public:
  Matrix() = default;
  Matrix(size_t rows, size_t columns) { reset(rows, columns); }
  /// For a caller that sets every value.
  static Matrix unset(size_t rows, size_t columns) {
    Matrix matrix;
    matrix.rows_ = rows;
    matrix.columns_ = columns;
    matrix.values_.resize(rows * columns);
    return matrix;
  }

  /// Takes a new shape, filled with zeros, and keeps the memory if it suffices.
  void reset(size_t rows, size_t columns) {
    rows_ = rows;
    columns_ = columns;
    values_.assign(rows * columns, 0.0);
  }

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  std::span<double> values() { return values_; }
  std::span<const double> values() const { return values_; }
  std::span<double> column(size_t index) { return values().subspan(index * rows_, rows_); }
  std::span<const double> column(size_t index) const { return view().column(index); }
  double& operator()(size_t row, size_t column) { return values_[column * rows_ + row]; }
  double operator()(size_t row, size_t column) const { return values_[column * rows_ + row]; }
  /// Adds `weight` times `part` to the rows from `first_row` on, as far as there are any.
  void add(const Matrix& part, double weight = 1, size_t first_row = 0) {
    const size_t count = std::min(part.rows_, rows_ - first_row);
    for (size_t k = 0; k < columns_; ++k) {
      for (size_t row = 0; row < count; ++row) (*this)(first_row + row, k) += weight * part(row, k);
    }
  }
  /// A copy of the given rows.
  Matrix take(std::span<const uint32_t> rows) const {
    Matrix taken = unset(rows.size(), columns_);
    for (size_t j = 0; j < columns_; ++j) {
      for (size_t i = 0; i < rows.size(); ++i) taken(i, j) = (*this)(rows[i], j);
    }
    return taken;
  }
  MatrixView view() const {
    return {.data = values_.data(), .rows = rows_, .columns = columns_, .stride = rows_};
  }

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  std::vector<double, UnsetAllocator<double>> values_;
};

/// The rows of `parts`, end to end.
inline Matrix stack_rows(std::span<const Matrix> parts) {
  size_t rows = 0;
  for (const Matrix& part : parts) rows += part.rows();
  Matrix all(rows, parts.front().columns());
  rows = 0;
  for (const Matrix& part : parts) all.add(part, 1, std::exchange(rows, rows + part.rows()));
  return all;
}

}  // namespace priorfit
