#include <cstring>

#include "learners/neural/cpu/kernels.h"
#include "learners/neural/cpu/products.h"
#include "learners/neural/device.h"
#include "model/neural/kernels/kernels.h"

namespace priorfit::nn {
namespace {

class CpuDevice final : public Device {
 public:
  Memory allocate(size_t bytes) override { return cpu::allocate(bytes); }
  void embed(const Embed& arguments) override { cpu::embed(arguments); }
  void multiply(const Product& arguments) override { products_.multiply(arguments); }
  void pointwise(const Pointwise& arguments) override { cpu::pointwise(arguments); }
  void normalize(const Normalize& arguments) override { cpu::normalize(arguments); }

  void zero(const Tensor& tensor) override { std::memset(tensor.data, 0, tensor.bytes()); }
  void combine(const Combination& arguments) override { cpu::combine(arguments); }
  double sum_squares(const Tensor& tensor) override { return cpu::sum_squares(tensor); }
  void loss_gradient(const LossGradient& arguments) override { cpu::loss_gradient(arguments); }
  void pointwise_gradient(const PointwiseGradient& arguments) override {
    cpu::pointwise_gradient(arguments);
  }
  void normalize_gradient(const Normalize& forward, const Tensor& gradient) override {
    cpu::normalize_gradient(forward, gradient);
  }
  void embed_gradient(const EmbedGradient& arguments) override { cpu::embed_gradient(arguments); }
  void adam(const AdamStep& arguments) override { cpu::adam(arguments); }

 private:
  cpu::Products products_;
};

}  // namespace

std::unique_ptr<Device> make_cpu_device() { return std::make_unique<CpuDevice>(); }

}  // namespace priorfit::nn
