#include <algorithm>
#include <utility>

#include "base/buffer.h"
#include "model/neural/kernels/kernels.h"

namespace priorfit::nn::cpu {

Memory allocate(size_t bytes) {
  auto buffer = std::make_shared<Buffer<std::byte>>();
  void* data = buffer->reserve(std::max(bytes, kVectorBytes));
  return {std::move(buffer), data};
}

}  // namespace priorfit::nn::cpu
