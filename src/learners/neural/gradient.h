#pragma once

#include <cstddef>

#include "learners/neural/worker.h"
#include "model/link.h"
#include "model/neural/forward.h"

namespace priorfit::nn {

/// What a network should predict, by row of the table.
struct Supervision {
  const float* targets;
  const float* weights;
  Link link;
};

struct GradientRequest {
  Pass pass;
  Batch batch;  ///< One for all members, or one for each.
  Supervision supervision;
  /// Parts of the members that threads may take at once. It fixes the order of sums, so it must not
  /// depend on the number of threads.
  size_t shards = 1;
  /// For a network with learned inputs and no embedding: their gradient is added to it.
  Tensor input_gradient;
};

/// The gradient of the loss, averaged over rows and members, laid out as the trained weights are.
/// It lives in `leader`.
Tensor compute_gradient(const GradientRequest& request, Worker& leader, Crew& crew);

}  // namespace priorfit::nn
