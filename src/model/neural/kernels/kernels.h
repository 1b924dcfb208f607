#pragma once

#include <cstddef>

#include "model/neural/operations.h"

// The forward operations on a CPU. Prediction and training share all but the product.
namespace priorfit::nn::cpu {

Memory allocate(size_t bytes);
void embed(const Embed& arguments);
void pointwise(const Pointwise& arguments);
void normalize(const Normalize& arguments);

/// Rearranges each member's matrix for `multiply_panels`: into strips of columns, each contiguous.
void pack_panels(const Tensor& matrix, const Tensor& panels);
/// The plain product in float32. Each sum runs in one order, however many rows there are.
void multiply_panels(const Product& arguments);

}  // namespace priorfit::nn::cpu
