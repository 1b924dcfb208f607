#pragma once

#include <cstddef>
#include <cstdint>

#include "base/matrix.h"

namespace priorfit {

/// How raw scores become predictions. Model files store it by value.
enum class Link : uint8_t { kIdentity, kExpm1, kSigmoid, kSoftmax };

/// Predictions per row. A sigmoid gives both classes' probabilities from one score.
constexpr size_t link_outputs(Link link, size_t scores) {
  return link == Link::kSigmoid ? 2 : scores;
}

/// Whether `link` takes this many scores.
constexpr bool suits(Link link, size_t scores) {
  return link == Link::kSoftmax ? scores > 1 : scores == 1;
}

/// Turns the raw scores in the first columns of `values` into predictions in all of them.
void apply_link(Link link, Matrix& values);

}  // namespace priorfit
