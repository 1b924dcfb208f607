#pragma once

#include <array>
#include <memory>
#include <vector>

#include "base/object_pool.h"
#include "base/thread_pool.h"
#include "learners/neural/device.h"
#include "model/neural/forward.h"

namespace priorfit::nn {

/// A device and working memory for one thread. Nothing in it outlasts a step, so every network of
/// a fit uses the same few, and they stay in the cache.
struct Worker {
  /// What one shard of the members adds up on its own.
  struct ShardSums {
    Storage weight_storage, input_storage;
    Tensor weights;  ///< The gradient of the weights that members share.
    Tensor input;    ///< That of the trunk's output, if they share it.
  };

  std::unique_ptr<Device> device = make_cpu_device();
  Tapes tapes;
  Storage incoming, outgoing;  ///< The gradients on either side of a step.
  Storage gradient;            ///< Of the weights.
  std::vector<ShardSums> shards;
  std::array<Storage, 6> temporaries;

  Tensor hold(Storage& storage, const Tensor& shape) const { return storage.hold(*device, shape); }
  Tensor hold_zeros(Storage& storage, const Tensor& shape) const {
    const Tensor tensor = hold(storage, shape);
    device->zero(tensor);
    return tensor;
  }
};

/// The threads of a fit, and a worker for each.
struct Crew {
  ThreadPool* pool;
  ObjectPool<Worker> workers;
};

}  // namespace priorfit::nn
