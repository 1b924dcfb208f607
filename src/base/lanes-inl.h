// The 32-bit vectors that kernels work in. Included once per instruction set.
#if defined(PRIORFIT_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PRIORFIT_LANES_INL_H
#undef PRIORFIT_LANES_INL_H
#else
#define PRIORFIT_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Ints = hn::ScalableTag<int32_t>;
using Words = hn::ScalableTag<uint32_t>;
using FloatVec = hn::Vec<Floats>;
using IntVec = hn::Vec<Ints>;
using WordVec = hn::Vec<Words>;
constexpr size_t kLanes = hn::MaxLanes(Floats());

HWY_INLINE FloatVec floats(float value) { return hn::Set(Floats(), value); }
HWY_INLINE IntVec ints(int32_t value) { return hn::Set(Ints(), value); }
HWY_INLINE WordVec words(uint32_t value) { return hn::Set(Words(), value); }

HWY_INLINE FloatVec load(const float* from) { return hn::LoadU(Floats(), from); }
HWY_INLINE void store(FloatVec values, float* to) { hn::StoreU(values, Floats(), to); }
HWY_INLINE void add_to(FloatVec values, float* to) { store(hn::Add(load(to), values), to); }

/// Rounds half away from zero: two instructions, where ties to even take eight.
HWY_INLINE void store(FloatVec values, hwy::bfloat16_t* to) {
  const hn::Rebind<uint16_t, Floats> halves;
  const WordVec rounded = hn::ShiftRight<16>(hn::Add(hn::BitCast(Words(), values), words(0x8000)));
  hn::StoreU(hn::BitCast(hn::Rebind<hwy::bfloat16_t, Floats>(), hn::TruncateTo(halves, rounded)),
             hn::Rebind<hwy::bfloat16_t, Floats>(), to);
}

/// `values` with zeros from lane `count` on.
HWY_INLINE FloatVec keep_first(FloatVec values, size_t count) {
  return hn::IfThenElseZero(hn::FirstN(Floats(), count < kLanes ? count : kLanes), values);
}

HWY_INLINE float sum_of(FloatVec values) { return hn::ReduceSum(Floats(), values); }

/// `count` is a whole number of vectors.
HWY_INLINE float dot(const float* a, const float* b, size_t count) {
  FloatVec even = floats(0);
  FloatVec odd = floats(0);
  size_t i = 0;
  for (; i + 2 * kLanes <= count; i += 2 * kLanes) {
    even = hn::MulAdd(load(a + i), load(b + i), even);
    odd = hn::MulAdd(load(a + i + kLanes), load(b + i + kLanes), odd);
  }
  if (i < count) even = hn::MulAdd(load(a + i), load(b + i), even);
  return sum_of(hn::Add(even, odd));
}

HWY_INLINE IntVec load_bytes(const uint8_t* bytes) {
  return hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<uint8_t, Ints>(), bytes));
}

/// Random bits for each counter (MurmurHash3's finaliser), the same at every vector width.
HWY_INLINE WordVec random_bits(WordVec counters, uint32_t seed) {
  WordVec x = hn::Add(hn::Mul(counters, words(0x9e3779b9U)), words(seed));
  x = hn::Mul(hn::Xor(x, hn::ShiftRight<16>(x)), words(0x85ebca6bU));
  x = hn::Mul(hn::Xor(x, hn::ShiftRight<13>(x)), words(0xc2b2ae35U));
  return hn::Xor(x, hn::ShiftRight<16>(x));
}

}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
