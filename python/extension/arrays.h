#pragma once

#include <nanobind/ndarray.h>

#include <cstddef>
#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

#include "base/matrix.h"
#include "priorfit/model.h"

// NumPy arrays, in and out.
namespace priorfit::python {

namespace nb = nanobind;

using Unlocked = nb::call_guard<nb::gil_scoped_release>;

template <typename Function>
auto unlocked(const Function& function) {
  const nb::gil_scoped_release release;
  return function();
}

template <typename T>
using Array = nb::ndarray<nb::numpy, T>;

/// An argument. nanobind converts one of another type or layout.
template <typename T, size_t kDimensions = 1>
using Given = nb::ndarray<const T, nb::ndim<kDimensions>, nb::c_contig, nb::device::cpu>;

template <typename... Traits>
auto span_of(const nb::ndarray<Traits...>& array) {
  return std::span(array.data(), array.size());
}

/// Takes over `values`, which are in row-major order.
template <typename T>
Array<T> to_array(std::vector<T> values, std::initializer_list<size_t> shape) {
  auto* owned = new std::vector<T>(std::move(values));
  const nb::capsule owner(owned,
                          [](void* held) noexcept { delete static_cast<std::vector<T>*>(held); });
  return {owned->data(), shape, owner};
}

template <typename T>
Array<T> to_array(std::vector<T> values) {
  const size_t size = values.size();
  return to_array(std::move(values), {size});
}

inline Array<double> to_array(Predictions predictions) {
  const size_t rows = predictions.rows();
  return to_array(std::move(predictions.values), {rows, predictions.width});
}

inline Array<float> to_floats(const Matrix& matrix) {
  std::vector<float> values(matrix.values().size());
  write_rows(matrix.view(), values.data());
  return to_array(std::move(values), {matrix.rows(), matrix.columns()});
}

}  // namespace priorfit::python
