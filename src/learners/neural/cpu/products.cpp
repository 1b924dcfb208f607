#include "learners/neural/cpu/products.h"

#include <oneapi/dnnl/dnnl_threadpool.h>
#include <oneapi/dnnl/dnnl.hpp>

#include <array>
#include <map>

#include "base/buffer.h"
#include "learners/neural/device.h"

namespace priorfit::nn {
namespace cpu {
namespace {

struct Shape {
  dnnl::memory::dim members, rows, depth, columns;
  Precision precision;
  bool transpose_a, transpose_b, accumulate;

  auto operator<=>(const Shape&) const = default;
};

Shape shape_of(const Product& product) {
  using Size = dnnl::memory::dim;
  return {.members = static_cast<Size>(product.out.members),
          .rows = static_cast<Size>(product.out.rows),
          .depth = static_cast<Size>(product.transpose_a ? product.a.rows : product.a.stride()),
          .columns = static_cast<Size>(product.out.stride()),
          .precision = product.a.precision,
          .transpose_a = product.transpose_a,
          .transpose_b = product.transpose_b,
          .accumulate = product.accumulate};
}

/// Operands stay in plain layouts. Packing weights beforehand saves less than it costs, since they
/// change at every step.
dnnl::matmul::primitive_desc describe(const Shape& shape, const dnnl::engine& engine) {
  using Type = dnnl::memory::data_type;
  using Layout = dnnl::memory::format_tag;
  const Type type = shape.precision == Precision::kBfloat16 ? Type::bf16 : Type::f32;
  const auto layout = [](bool transposed) { return transposed ? Layout::acb : Layout::abc; };
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  if (shape.accumulate) {
    dnnl::post_ops after;
    after.append_sum();
    attributes.set_post_ops(after);
  }
  // Or it would divide the work, and so order its sums, by the machine's number of cores.
  dnnl_threadpool_interop_set_max_concurrency(1);
  return {engine,
          {{shape.members, shape.rows, shape.depth}, type, layout(shape.transpose_a)},
          {{shape.members, shape.depth, shape.columns}, type, layout(shape.transpose_b)},
          {{shape.members, shape.rows, shape.columns}, Type::f32, Layout::abc},
          attributes};
}

struct Kernel {
  dnnl::matmul primitive;
  dnnl::memory a, b, out, scratchpad;
  size_t scratchpad_bytes;

  explicit Kernel(const dnnl::matmul::primitive_desc& described)
      : primitive(described),
        a(described.src_desc(), described.get_engine(), DNNL_MEMORY_NONE),
        b(described.weights_desc(), described.get_engine(), DNNL_MEMORY_NONE),
        out(described.dst_desc(), described.get_engine(), DNNL_MEMORY_NONE),
        scratchpad(described.scratchpad_desc(), described.get_engine(), DNNL_MEMORY_NONE),
        scratchpad_bytes(described.scratchpad_desc().get_size()) {}
};

}  // namespace

struct Products::State {
  dnnl::engine engine{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream{engine};
  std::map<Shape, Kernel> kernels;
  Buffer<std::byte> scratchpad;
};

Products::Products() : state_(std::make_unique<State>()) {}
Products::~Products() = default;

void Products::multiply(const Product& product) {
  const Shape shape = shape_of(product);
  auto found = state_->kernels.find(shape);
  if (found == state_->kernels.end()) {
    found = state_->kernels.emplace(shape, describe(shape, state_->engine)).first;
  }
  const Kernel& kernel = found->second;
  kernel.scratchpad.set_data_handle(state_->scratchpad.reserve(kernel.scratchpad_bytes));
  // The C call, since the C++ one builds a hash map each time, which small products would feel.
  const std::array arguments{
      dnnl_exec_arg_t{.arg = DNNL_ARG_SRC, .memory = kernel.a.get()},
      dnnl_exec_arg_t{.arg = DNNL_ARG_WEIGHTS, .memory = kernel.b.get()},
      dnnl_exec_arg_t{.arg = DNNL_ARG_DST, .memory = kernel.out.get()},
      dnnl_exec_arg_t{.arg = DNNL_ARG_SCRATCHPAD, .memory = kernel.scratchpad.get()}};
  kernel.a.set_data_handle(product.a.data);
  kernel.b.set_data_handle(product.b.data);
  kernel.out.set_data_handle(product.out.data);
  dnnl::error::wrap_c_api(dnnl_primitive_execute(kernel.primitive.get(), state_->stream.get(),
                                                 arguments.size(), arguments.data()),
                          "a matrix product failed");
}

}  // namespace cpu

Precision fastest_cpu_precision() {
  constexpr auto kNeeded = static_cast<unsigned>(dnnl::cpu_isa::avx512_core_bf16);
  const auto present = static_cast<unsigned>(dnnl::get_effective_cpu_isa());
  return (present & kNeeded) == kNeeded ? Precision::kBfloat16 : Precision::kFloat32;
}

}  // namespace priorfit::nn
