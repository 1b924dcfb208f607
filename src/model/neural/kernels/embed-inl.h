// What the forward and backward embedding kernels share. Included once per instruction set.
#if defined(PRIORFIT_EMBED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PRIORFIT_EMBED_INL_H
#undef PRIORFIT_EMBED_INL_H
#else
#define PRIORFIT_EMBED_INL_H
#endif

#include <algorithm>
#include <array>
#include <numbers>
#include <optional>

#include "base/lanes-inl.h"
#include "model/neural/operations.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {

constexpr float kTurn = 2 * std::numbers::pi_v<float>;

/// cos(2π turns). In turns, reducing the range is one exact subtraction, which halves the cost of a
/// general cosine. What remains is the Taylor series of a sine, good to 6e-8.
HWY_INLINE FloatVec cosine_of(FloatVec turns) {
  const FloatVec from_peak = hn::Abs(hn::Sub(turns, hn::Round(turns)));
  const FloatVec x = hn::NegMulAdd(from_peak, floats(kTurn), floats(kTurn / 4));
  const FloatVec square = hn::Mul(x, x);
  FloatVec series = floats(-1.0F / 39'916'800.0F);
  HWY_UNROLL(5)
  for (const float term : {1.0F / 362'880, -1.0F / 5040, 1.0F / 120, -1.0F / 6, 1.0F}) {
    series = hn::MulAdd(series, square, floats(term));
  }
  return hn::Mul(series, x);
}

HWY_INLINE FloatVec sine_of(FloatVec turns) { return cosine_of(hn::Sub(turns, floats(0.25F))); }

/// One vector's worth of the columns that a number becomes.
struct Strip {
  size_t number;
  size_t column;  ///< The first, among the number's own.
  size_t count;
  size_t offset;  ///< The first, in the embedded row.

  float* of(const nn::Tensor& part, size_t row = 0) const { return part.row(number, row) + column; }
  HWY_INLINE FloatVec load_from(const nn::Tensor& part) const {
    return part ? load(of(part)) : floats(0);
  }
};

template <typename Visit>
HWY_INLINE void for_each_strip(const nn::Architecture& architecture, const Visit& visit) {
  const size_t size = architecture.embedding.size;
  for (size_t number = 0; number < architecture.inputs.numbers; ++number) {
    for (size_t column = 0; column < size; column += kLanes) {
      visit(Strip{.number = number,
                  .column = column,
                  .count = std::min(kLanes, size - column),
                  .offset = number * size + column});
    }
  }
}

/// [x, cos(2π(w x + b))]: the first of a number's columns is the number itself.
class CosineStrip {
 public:
  CosineStrip(const nn::EmbeddingParts<nn::Tensor>& weights, const Strip& strip)
      : frequencies_(strip.load_from(weights.frequencies)),
        phases_(strip.load_from(weights.phases)),
        plain_(hn::FirstN(Floats(), strip.column == 0 ? 1 : 0)) {}

  HWY_INLINE FloatVec value(FloatVec x) const {
    return hn::IfThenElse(plain_, x, cosine_of(hn::MulAdd(frequencies_, x, phases_)));
  }
  /// With respect to the phase.
  HWY_INLINE FloatVec slope(FloatVec x) const {
    const FloatVec sine = sine_of(hn::MulAdd(frequencies_, x, phases_));
    return hn::IfThenZeroElse(plain_, hn::Mul(sine, floats(-kTurn)));
  }

 private:
  FloatVec frequencies_;
  FloatVec phases_;
  hn::Mask<Floats> plain_;
};

/// The product of the piecewise-linear encoding and a table, without the encoding: the rows of the
/// bins below a value, summed beforehand, and a share of its own bin's row.
class PiecewiseStrip {
 public:
  struct Place {
    size_t bin;
    float share;
  };

  /// Version A adds its intercepts before the activation, and version B after it.
  PiecewiseStrip(const nn::EmbeddingParts<nn::Tensor>& weights, const Strip& strip)
      : starts_(weights.bins.row(strip.number, 0)),
        inverse_widths_(weights.bins.row(strip.number, 1)),
        bins_(weights.bins.columns),
        table_(strip.of(weights.table)),
        stride_(weights.table.stride()) {
    FloatVec sum = weights.slopes ? floats(0) : strip.load_from(weights.intercepts);
    for (size_t bin = 0; bin < bins_; ++bin) {
      store(sum, &below_[bin * kLanes]);
      sum = hn::Add(sum, load(table_ + bin * stride_));
    }
  }

  HWY_INLINE Place locate(float x) const {
    size_t started = 0;
    for (size_t i = 0; i < bins_; i += kLanes) {
      const auto present = hn::FirstN(Floats(), std::min(kLanes, bins_ - i));
      started += hn::CountTrue(Floats(), hn::And(present, hn::Le(load(starts_ + i), floats(x))));
    }
    const size_t bin = std::max<size_t>(started, 1) - 1;
    return {.bin = bin, .share = (x - starts_[bin]) * inverse_widths_[bin]};
  }

  HWY_INLINE FloatVec value(Place place) const {
    return hn::MulAdd(floats(place.share), load(table_ + place.bin * stride_),
                      load(&below_[place.bin * kLanes]));
  }

 private:
  const float* starts_;
  const float* inverse_widths_;
  size_t bins_;
  const float* table_;
  size_t stride_;
  std::array<float, nn::Embedding::kMaxTerms * kLanes> below_;
};

/// The cosines and sines of one value at each frequency, padded with zeros.
struct Waves {
  std::array<float, nn::Embedding::kMaxTerms> cosines;
  std::array<float, nn::Embedding::kMaxTerms> sines;

  HWY_INLINE Waves(const nn::Tensor& frequencies, size_t number, float x) {
    for (size_t i = 0; i < frequencies.columns; i += kLanes) {
      const FloatVec turns = hn::Mul(load(frequencies.row(number) + i), floats(x));
      store(keep_first(cosine_of(turns), frequencies.columns - i), &cosines[i]);
      store(keep_first(sine_of(turns), frequencies.columns - i), &sines[i]);
    }
  }
};

/// Calls `visit(row, offset, level, table_row)` for each category of each row that has a level.
/// `offset` is the category's first embedded column; `table_row` is there if it is looked up.
template <typename Visit>
HWY_INLINE void for_each_level(const nn::Embed& embed, const Visit& visit) {
  const auto& [inputs, embedding, layers, learned] = *embed.architecture;
  size_t input = inputs.numbers + inputs.flags;
  size_t offset = inputs.numbers * embedding.size + inputs.flags;
  size_t first_table_row = 0;
  for (const size_t levels : inputs.levels) {
    const bool looked_up = embedding.looks_up(levels);
    for (size_t row = 0; row < embed.batch.total(); ++row) {
      const float code = embed.batch[row][input];
      if (code >= 0 && code < static_cast<float>(levels)) {
        const auto level = static_cast<size_t>(code);
        visit(row, offset, level,
              looked_up ? std::optional(first_table_row + level) : std::nullopt);
      }
    }
    ++input;
    offset += looked_up ? embedding.category_size : levels;
    first_table_row += looked_up ? levels : 0;
  }
}

}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
