#pragma once

#include "learners/neural/device.h"

// Training's elementwise operations on a CPU, as Device describes them.
namespace priorfit::nn::cpu {

void combine(const Combination& arguments);
double sum_squares(const Tensor& tensor);
void loss_gradient(const LossGradient& arguments);
void pointwise_gradient(const PointwiseGradient& arguments);
void normalize_gradient(const Normalize& forward, const Tensor& gradient);
void embed_gradient(const EmbedGradient& arguments);
void adam(const AdamStep& arguments);

}  // namespace priorfit::nn::cpu
