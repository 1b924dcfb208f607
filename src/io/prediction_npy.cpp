#include "io/prediction_npy.h"

#include <fmt/format.h>

namespace priorfit {

void PredictionNpy::add(const Predictions& predictions) {
  values_.insert(values_.end(), predictions.values.begin(), predictions.values.end());
}

std::string PredictionNpy::bytes() const {
  using std::literals::operator""sv;
  // Version 1.0, and a description of 118 bytes, which aligns the values.
  constexpr std::string_view kOpening = "\x93NUMPY\x01\x00\x76\x00"sv;
  const std::string description =
      fmt::format("{{'descr': '<f8', 'fortran_order': False, 'shape': ({},{})}}",
                  values_.size() / width_, width_ == 1 ? "" : fmt::to_string(width_));
  return fmt::format("{}{:117}\n", kOpening, description)
      .append(reinterpret_cast<const char*>(values_.data()), values_.size() * sizeof(double));
}

}  // namespace priorfit
