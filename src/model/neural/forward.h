#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "model/neural/operations.h"
#include "model/neural/plan.h"

namespace priorfit::nn {

/// One pass of a network, for training or prediction.
struct Pass {
  const Plan* plan;
  const void* weights;
  /// The matrices, at the same offsets, in the form in which the device multiplies them.
  const void* operands;
  Precision precision = Precision::kFloat32;  ///< Of all that goes into a product.
  bool training = false;
  uint64_t seed = 0;  ///< Of dropout.
};

/// What steps computed. A backward pass reads it.
struct Tape {
  struct Entry {
    Product product;
    Normalize normalize;
    Pointwise pointwise;
    Storage core, spread, out;
  };

  Embed embed{};
  Storage embedded;
  std::vector<Entry> entries;
};

/// Runs the embedding and the steps before the view. `tile` is whose rows `batch` has.
Tensor run_trunk(ForwardOperations& device, const Pass& pass, const Batch& batch, Members tile,
                 Tape& tape);

/// Runs the steps after the view, and returns the raw scores of the members in `tile`.
Tensor run_branch(ForwardOperations& device, const Pass& pass, const Tensor& input, Members tile,
                  Tape& tape);

/// Calls `visit(tile)` on parts of `all` that have enough rows for a product to run at full speed,
/// and few enough to stay in the cache through every layer.
template <typename Visit>
void for_each_tile(Members all, size_t rows, const Visit& visit) {
  constexpr size_t kTileRows = 256;
  const size_t size = std::max<size_t>(kTileRows / rows, 1);
  for (size_t done = 0; done < all.count; done += size) {
    visit(Members{.first = all.first + done, .count = std::min(size, all.count - done)});
  }
}

struct Tapes {
  Tape trunk;
  Tape branch;
};

/// Hands `sink` the raw scores of every member on one shared batch, tile by tile.
void run_members(ForwardOperations& device, const Pass& pass, const Batch& batch, Tapes& tapes,
                 const std::function<void(Members, const Tensor&)>& sink);

}  // namespace priorfit::nn
