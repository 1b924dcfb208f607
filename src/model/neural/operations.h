#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "model/neural/plan.h"
#include "model/neural/tensor.h"

// The arguments of the tensor operations that a forward pass is made of.
namespace priorfit::nn {

/// Chosen rows of a row-major table of inputs.
struct Batch {
  const float* inputs = nullptr;
  size_t columns = 0;
  const uint32_t* rows = nullptr;  ///< `size` for each member, or just once for all.
  size_t size = 0;
  size_t members = 1;

  size_t total() const { return members * size; }
  const float* operator[](size_t index) const { return inputs + rows[index] * columns; }
  Batch slice(Members range) const {
    Batch part = *this;
    if (members > 1) {
      part.rows += range.first * size;
      part.members = range.count;
    }
    return part;
  }
};

struct Embed {
  const Architecture* architecture;
  EmbeddingParts<Tensor> weights;
  Batch batch;
  Tensor out;
};

/// out = a b, for each member. All three have as many, and `out` is float32.
struct Product {
  Tensor a;
  Tensor b;
  Tensor out;
  bool transpose_a = false;
  bool transpose_b = false;
  bool accumulate = false;  ///< Add to `out`.
};

/// out = next_scale ⊙ dropout(activation(scale ⊙ in + bias)). Only `out` may be bfloat16.
struct Pointwise {
  Tensor in;
  Tensor scale;
  Tensor bias;
  Activation activation = Activation::kNone;
  float dropout = 0;
  /// The mask follows from these and a number's position, so it is never stored.
  uint64_t seed = 0;
  size_t first_member = 0;
  Tensor next_scale;
  Tensor out;
};

/// Brings each row, or each member's column, to a mean of 0 and a variance of 1.
struct Normalize {
  Tensor in;
  /// Batch norm's; without them it works on rows. Training updates them, and prediction uses them.
  Tensor statistics;
  bool training = false;
  Tensor out;
  Tensor inverse_spread;  ///< Out: a row for each member, with a value for each row or column.
};

using Memory = std::shared_ptr<void>;

/// What a forward pass needs of a processor. An object serves one thread at a time.
class ForwardOperations {
 public:
  virtual ~ForwardOperations() = default;

  /// Aligned for any vector, and not initialised.
  virtual Memory allocate(size_t bytes) = 0;
  virtual void embed(const Embed& arguments) = 0;
  virtual void multiply(const Product& arguments) = 0;
  virtual void pointwise(const Pointwise& arguments) = 0;
  virtual void normalize(const Normalize& arguments) = 0;
};

/// Room for one tensor at a time. It only grows.
class Storage {
 public:
  /// A tensor of `shape`. Growing discards the contents.
  Tensor hold(ForwardOperations& operations, Tensor shape) {
    if (!memory_ || shape.bytes() > bytes_) {
      memory_.reset();
      memory_ = operations.allocate(shape.bytes());
      bytes_ = shape.bytes();
    }
    shape.data = memory_.get();
    return shape;
  }

 private:
  Memory memory_;
  size_t bytes_ = 0;
};

}  // namespace priorfit::nn
