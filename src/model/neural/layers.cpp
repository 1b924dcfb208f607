#include "priorfit/network.h"

namespace priorfit::nn {

using enum Layer::Kind;

Layer ensemble_view(size_t members) { return {.kind = kEnsembleView, .size = members}; }

Layer elementwise_affine(Init scale, bool bias) {
  return {.kind = kElementwiseAffine, .bias = bias, .input_scale = scale};
}

Layer linear(size_t width, bool bias) { return {.kind = kLinear, .size = width, .bias = bias}; }

Layer linear_ensemble(size_t width, bool bias) {
  return {.kind = kLinearEnsemble, .size = width, .bias = bias};
}

Layer linear_batch_ensemble(size_t width, Init input_scale, Init output_scale, bool bias) {
  return {.kind = kLinearBatchEnsemble,
          .size = width,
          .bias = bias,
          .input_scale = input_scale,
          .output_scale = output_scale};
}

Layer batch_norm() { return {.kind = kBatchNorm}; }
Layer batch_norm_ensemble() { return {.kind = kBatchNormEnsemble}; }
Layer layer_norm() { return {.kind = kLayerNorm}; }
Layer layer_norm_ensemble() { return {.kind = kLayerNormEnsemble}; }
Layer relu() { return {.kind = kRelu}; }
Layer silu() { return {.kind = kSilu}; }
Layer dropout(double rate) { return {.kind = kDropout, .rate = rate}; }

}  // namespace priorfit::nn
