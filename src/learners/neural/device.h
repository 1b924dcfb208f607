#pragma once

#include <cstddef>
#include <memory>

#include "model/link.h"
#include "model/neural/operations.h"

namespace priorfit::nn {

struct EmbedGradient {
  Embed forward;
  Tensor out_gradient;
  EmbeddingParts<Tensor> sums;  ///< Of the weights' gradients; added to.
};

struct PointwiseGradient {
  Pointwise forward;
  Tensor out_gradient;
  Tensor scale_sum, bias_sum, next_scale_sum;  ///< Added to.
  Tensor in_gradient;                          ///< It may be bfloat16.
  bool accumulate = false;                     ///< Add every member's to a float32 `in_gradient`.
};

/// The gradient of squared error or cross-entropy with respect to raw scores.
struct LossGradient {
  Tensor scores;
  Batch batch;
  const float* targets;  ///< By row of the table: a value, or a class's position.
  const float* weights;
  Link link;
  float factor;  ///< On every row's weight.
  Tensor out;
};

/// out = x_factor x + y_factor y, where y may be absent. `out` may be either, or bfloat16.
struct Combination {
  float x_factor = 1;
  Tensor x;
  float y_factor = 0;
  Tensor y;
  Tensor out;
};

struct AdamStep {
  static constexpr float kFirstDecay = 0.9F;
  static constexpr float kSecondDecay = 0.999F;
  static constexpr float kEpsilon = 1e-8F;

  Tensor weights, gradient, first_moment, second_moment;
  Tensor rounded;  ///< If it is there, it gets the new weights in bfloat16.
  float gradient_factor;
  float retained;  ///< The share of each weight that decay leaves.
  float step_size;
  float second_correction;  ///< A factor on the root of the second moment.
};

/// Every tensor operation that training needs. Layers, losses and optimisers are written on these
/// alone, so another processor needs only another Device. The host must be able to address the
/// memory that it allocates.
class Device : public ForwardOperations {
 public:
  virtual void zero(const Tensor& tensor) = 0;
  virtual void combine(const Combination& arguments) = 0;
  virtual double sum_squares(const Tensor& tensor) = 0;
  virtual void loss_gradient(const LossGradient& arguments) = 0;
  virtual void pointwise_gradient(const PointwiseGradient& arguments) = 0;
  /// Turns the gradient of the output into that of the input.
  virtual void normalize_gradient(const Normalize& forward, const Tensor& gradient) = 0;
  virtual void embed_gradient(const EmbedGradient& arguments) = 0;
  virtual void adam(const AdamStep& arguments) = 0;
};

std::unique_ptr<Device> make_cpu_device();

/// bfloat16 if this CPU multiplies it natively.
Precision fastest_cpu_precision();

}  // namespace priorfit::nn
