#include <algorithm>
#include <array>

#include "model/neural/kernels/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/neural/kernels/panels.cpp"
#include <hwy/foreach_target.h>

#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

/// A panel's columns, while as many remain. The rest go in panels of one `kVectorLanes`.
constexpr size_t kWidePanel = 4 * kVectorLanes;
/// With `kBlockVectors`, as many sums as the registers hold.
constexpr size_t kBlockRows = 6;
constexpr size_t kBlockVectors = HWY_TARGET <= HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;

size_t panel_width(size_t columns_left) {
  return columns_left >= kWidePanel ? kWidePanel : kVectorLanes;
}

struct Block {
  const float* a;
  size_t depth;  ///< Also the stride of `a`.
  const float* panel;
  float* out;
  size_t out_stride;
};

/// `kRows` rows times `kVectors` vectors of a panel. A narrow panel keeps `kChains` partial sums
/// of each, or every addition would wait for the last.
template <size_t kRows, size_t kWidth, size_t kVectors, size_t kChains>
HWY_INLINE void multiply_block(const Block& block, size_t column) {
  std::array<std::array<std::array<FloatVec, kVectors>, kRows>, kChains> sums;
  for (auto& chain : sums) {
    for (auto& row : chain) row.fill(floats(0));
  }
  for (size_t first = 0; first < block.depth; first += kChains) {
    HWY_UNROLL(4)
    for (size_t chain = 0; chain < kChains; ++chain) {
      const float* weights = block.panel + (first + chain) * kWidth + column;
      HWY_UNROLL(6)
      for (size_t row = 0; row < kRows; ++row) {
        const FloatVec a = floats(block.a[row * block.depth + first + chain]);
        HWY_UNROLL(4)
        for (size_t v = 0; v < kVectors; ++v) {
          sums[chain][row][v] = hn::MulAdd(a, load(weights + v * kLanes), sums[chain][row][v]);
        }
      }
    }
  }
  HWY_UNROLL(6)
  for (size_t row = 0; row < kRows; ++row) {
    HWY_UNROLL(4)
    for (size_t v = 0; v < kVectors; ++v) {
      FloatVec sum = sums[0][row][v];
      for (size_t chain = 1; chain < kChains; ++chain) sum = hn::Add(sum, sums[chain][row][v]);
      store(sum, block.out + row * block.out_stride + column + v * kLanes);
    }
  }
}

template <size_t kWidth, size_t kRows = kBlockRows>
void multiply_panel(Block block, size_t rows) {
  constexpr size_t kVectors = std::min(kBlockVectors, kWidth / kLanes);
  // Two blocks of four rows are quicker than one of six and one of two.
  for (; rows >= kRows && (kRows < kBlockRows || rows != kRows + 2); rows -= kRows) {
    for (size_t column = 0; column < kWidth; column += kVectors * kLanes) {
      multiply_block<kRows, kWidth, kVectors, kBlockVectors / kVectors>(block, column);
    }
    block.a += kRows * block.depth;
    block.out += kRows * block.out_stride;
  }
  if constexpr (kRows > 1) {
    if (rows > 0) multiply_panel<kWidth, std::max<size_t>(kRows - 2, 1)>(block, rows);
  }
}

/// Most heads have one output, and a panel for it would be nearly all padding.
void multiply_column(const nn::Product& product) {
  const size_t depth = product.b.rows;
  std::fill_n(product.out.row(0), product.out.size(), 0.0F);
  for (size_t member = 0; member < product.out.members; ++member) {
    const float* column = product.b.row(member);
    for (size_t row = 0; row < product.out.rows; ++row) {
      *product.out.row(member, row) = dot(product.a.row(member, row), column, depth);
    }
  }
}

void multiply_members(const nn::Product& product) {
  if (product.b.columns == 1) {
    multiply_column(product);
    return;
  }
  const size_t columns = product.out.stride();
  for (size_t member = 0; member < product.out.members; ++member) {
    for (size_t first = 0; first < columns; first += panel_width(columns - first)) {
      const Block block{.a = product.a.row(member),
                        .depth = product.b.rows,
                        .panel = product.b.row(member) + first * product.b.rows,
                        .out = product.out.row(member) + first,
                        .out_stride = columns};
      if (panel_width(columns - first) == kWidePanel) {
        multiply_panel<kWidePanel>(block, product.out.rows);
      } else {
        multiply_panel<kVectorLanes>(block, product.out.rows);
      }
    }
  }
}

void pack_members(const nn::Tensor& matrix, const nn::Tensor& panels) {
  const size_t columns = matrix.columns == 1 ? 1 : matrix.stride();
  for (size_t member = 0; member < matrix.members; ++member) {
    float* out = panels.row(member);
    for (size_t first = 0, width = 0; first < columns; first += width) {
      width = std::min(columns, panel_width(columns - first));
      for (size_t row = 0; row < matrix.rows; ++row) {
        out = std::copy_n(matrix.row(member, row) + first, width, out);
      }
    }
  }
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(multiply_members);
HWY_EXPORT(pack_members);

void nn::cpu::multiply_panels(const Product& arguments) {
  HWY_DYNAMIC_DISPATCH(multiply_members)(arguments);
}

void nn::cpu::pack_panels(const Tensor& matrix, const Tensor& panels) {
  HWY_DYNAMIC_DISPATCH(pack_members)(matrix, panels);
}

}  // namespace priorfit
#endif
