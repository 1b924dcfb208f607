#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <numbers>
#include <span>
#include <utility>

namespace priorfit {

/// SplitMix64's output function: a bijection that spreads every input bit over the result.
constexpr uint64_t scramble(uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

/// The seed of the `index`-th stream under `seed`. Streams are independent of each other.
constexpr uint64_t derive_seed(uint64_t seed, uint64_t index) {
  return scramble(scramble(seed + 1) + index);
}

/// A SplitMix64 stream. Unlike <random>'s distributions, its draws are the same in every standard
/// library, which saved portfolios and repeatable fits rely on.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() { return scramble(state_ += 0x9e3779b97f4a7c15U); }
  uint32_t next32() { return static_cast<uint32_t>(next() >> 32U); }
  /// Uniform on [0, bound), for bounds up to 2^32.
  uint32_t below(size_t bound) { return static_cast<uint32_t>((next32() * bound) >> 32U); }
  /// Uniform on [0, 1).
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

  /// By the Box-Muller transform.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// Moves a uniform sample of `count` items, in random order, to the front.
  template <typename T>
  void choose(std::span<T> items, size_t count) {
    for (size_t i = 0; i < count; ++i) std::swap(items[i], items[i + below(items.size() - i)]);
  }

 private:
  uint64_t state_;
};

}  // namespace priorfit
