#include "model/tree_replay.h"

#include <algorithm>
#include <array>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/tree_replay.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::ScalableTag<uint8_t>;
using Floats = hn::ScalableTag<float>;
using Ints = hn::RebindToSigned<Floats>;
constexpr size_t kRowsPerVector = hn::MaxLanes(Bytes());
constexpr size_t kLanes = hn::MaxLanes(Floats());
constexpr size_t kByteValues = 256;

/// Leaf numbers as byte planes. Only trees with over 256 leaves need the high one.
template <size_t kVectors>
struct LeafNumbers {
  alignas(kVectorBytes) std::array<uint8_t, kVectors * kRowsPerVector> low;
  alignas(kVectorBytes) std::array<uint8_t, kVectors * kRowsPerVector> high;
};

HWY_INLINE hn::Mask<Bytes> outside(const BinSet& set, hn::Vec<Bytes> bins) {
  const Bytes d;
  const auto byte_index = hn::And(hn::ShiftRight<3>(bins), hn::Set(d, 15));
  const auto first = hn::TableLookupBytes(hn::LoadDup128(d, set.bytes.data()), byte_index);
  const auto second = hn::TableLookupBytes(hn::LoadDup128(d, &set.bytes[16]), byte_index);
  const auto bits = hn::Dup128VecFromValues(d, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0);
  const auto bit = hn::TableLookupBytes(bits, hn::And(bins, hn::Set(d, 7)));
  const auto byte = hn::IfThenElse(hn::Gt(bins, hn::Set(d, 127)), second, first);
  return hn::Eq(hn::And(byte, bit), hn::Zero(d));
}

template <size_t kVectors, bool kManyLeaves>
HWY_INLINE void find_leaves(TreeView tree, const uint8_t* bins, size_t stride,
                            LeafNumbers<kVectors>& leaves) {
  const Bytes d;
  std::array<hn::Vec<Bytes>, kVectors> low;
  std::array<hn::Vec<Bytes>, kVectors> high;
  low.fill(hn::Zero(d));
  high.fill(hn::Zero(d));
  size_t new_leaf = 0;
  for (const TreeSplit& split : tree.splits) {
    ++new_leaf;
    const auto move_right = [&](const auto& fails_test) HWY_ATTR {
      HWY_UNROLL(4)
      for (size_t v = 0; v < kVectors; ++v) {
        const auto column = hn::LoadU(d, bins + split.column * stride + v * kRowsPerVector);
        auto moves = hn::MaskedEq(fails_test(column), low[v], hn::Set(d, split.leaf & 0xffU));
        if constexpr (kManyLeaves) {
          moves = hn::MaskedEq(moves, high[v], hn::Set(d, split.leaf >> 8U));
          high[v] = hn::IfThenElse(moves, hn::Set(d, new_leaf >> 8U), high[v]);
        }
        low[v] = hn::IfThenElse(moves, hn::Set(d, new_leaf & 0xffU), low[v]);
      }
    };
    if (split.set == 0) {
      move_right([&](auto column) HWY_ATTR {
        return hn::Gt(hn::Sub(column, hn::Set(d, split.range.low)), hn::Set(d, split.range.span));
      });
    } else {
      move_right([&](auto column) HWY_ATTR { return outside(tree.sets[split.set - 1], column); });
    }
  }
  HWY_UNROLL(4)
  for (size_t v = 0; v < kVectors; ++v) {
    hn::Store(low[v], d, &leaves.low[v * kRowsPerVector]);
    if constexpr (kManyLeaves) hn::Store(high[v], d, &leaves.high[v * kRowsPerVector]);
  }
}

/// Leaf values by number: permutes within registers while the tree is small, else a gather.
class LeafValues {
 public:
  explicit LeafValues(std::span<const float> values) : values_(values) {
    for (size_t first = 0; first < values.size() && values.size() <= kPermuted; first += kLanes) {
      hn::Store(hn::LoadN(Floats(), &values[first], values.size() - first), Floats(),
                &table_[first]);
    }
  }

  HWY_INLINE hn::Vec<Floats> operator[](hn::Vec<Ints> leaves) const {
    const Floats d;
    if (values_.size() > kPermuted) return hn::GatherIndex(d, values_.data(), leaves);
    const auto lanes = hn::IndicesFromVec(d, hn::And(leaves, hn::Set(Ints(), kLanes - 1)));
    auto result = hn::TableLookupLanes(hn::Load(d, table_.data()), lanes);
    for (size_t first = kLanes; first < values_.size(); first += kLanes) {
      const auto reached = hn::Gt(leaves, hn::Set(Ints(), static_cast<int32_t>(first) - 1));
      result = hn::IfThenElse(hn::RebindMask(d, reached),
                              hn::TableLookupLanes(hn::Load(d, &table_[first]), lanes), result);
    }
    return result;
  }

 private:
  static constexpr size_t kPermuted = kLanes * kLanes;
  std::span<const float> values_;
  alignas(kVectorBytes) std::array<float, kPermuted> table_;
};

template <size_t kVectors, bool kManyLeaves>
HWY_INLINE void add_block(TreeView tree, const LeafValues& values, const BinColumns& bins,
                          size_t row, float* scores) {
  const Floats d;
  const hn::Rebind<uint8_t, Floats> narrow;
  LeafNumbers<kVectors> leaves;
  find_leaves<kVectors, kManyLeaves>(tree, bins.column(0) + row, bins.stride(), leaves);
  for (size_t i = 0; i < kVectors * kRowsPerVector; i += kLanes) {
    auto leaf = hn::PromoteTo(Ints(), hn::Load(narrow, &leaves.low[i]));
    if constexpr (kManyLeaves) {
      leaf =
          hn::Or(leaf, hn::ShiftLeft<8>(hn::PromoteTo(Ints(), hn::Load(narrow, &leaves.high[i]))));
    }
    hn::StoreU(hn::Add(hn::LoadU(d, scores + row + i), values[leaf]), d, scores + row + i);
  }
}

void add_tree(TreeView tree, const BinColumns& bins, size_t begin, size_t end, float* scores) {
  const LeafValues values(tree.values);
  size_t row = begin;
  if (tree.values.size() > kByteValues) {
    for (; row < end; row += kRowsPerVector) add_block<1, true>(tree, values, bins, row, scores);
  }
  for (; row + 3 * kRowsPerVector < end; row += 4 * kRowsPerVector) {
    add_block<4, false>(tree, values, bins, row, scores);
  }
  for (; row < end; row += kRowsPerVector) add_block<1, false>(tree, values, bins, row, scores);
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(add_tree);
void add_tree(TreeView tree, const BinColumns& bins, size_t begin, size_t end, float* scores) {
  HWY_DYNAMIC_DISPATCH(add_tree)(tree, bins, begin, end, scores);
}

}  // namespace priorfit
#endif
