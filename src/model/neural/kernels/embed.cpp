#include <algorithm>

#include "model/neural/kernels/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/neural/kernels/embed.cpp"
#include <hwy/foreach_target.h>

#include "model/neural/kernels/embed-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

using nn::Embed;
using Kind = nn::Embedding::Kind;

template <typename Value>
HWY_INLINE void fill_strip(const Embed& embed, const Strip& strip, const Value& value) {
  const nn::Batch batch = embed.batch;
  const size_t stride = embed.out.stride();
  float* out = embed.out.row(0) + strip.offset;
  for (size_t row = 0; row < batch.total(); ++row, out += stride) {
    const FloatVec values = value(batch[row][strip.number]);
    if (strip.count == kLanes) {
      store(values, out);
    } else {
      hn::StoreN(values, Floats(), out, strip.count);
    }
  }
}

void embed_strip(const Embed& embed, const Strip& strip) {
  const nn::Embedding& embedding = embed.architecture->embedding;
  const FloatVec slopes = strip.load_from(embed.weights.slopes);
  const FloatVec intercepts = strip.load_from(embed.weights.intercepts);
  const auto line = [&](FloatVec x) { return hn::MulAdd(slopes, x, intercepts); };
  if (embedding.kind == Kind::kLinear) {
    fill_strip(embed, strip, [&](float x) { return hn::ZeroIfNegative(line(floats(x))); });
  } else if (embedding.kind == Kind::kCosine) {
    const CosineStrip cosine(embed.weights, strip);
    fill_strip(embed, strip, [&](float x) { return line(cosine.value(floats(x))); });
  } else {
    const PiecewiseStrip pieces(embed.weights, strip);
    fill_strip(embed, strip, [&](float x) {
      FloatVec value = pieces.value(pieces.locate(x));
      if (embedding.relu) value = hn::ZeroIfNegative(value);
      return embedding.kind == Kind::kPiecewise ? hn::Add(value, line(floats(x))) : value;
    });
  }
}

void embed_periodic(const Embed& embed, size_t number) {
  const nn::Tensor& table = embed.weights.table;
  const size_t size = embed.architecture->embedding.size;
  const float* intercepts = embed.weights.intercepts.row(number);
  for (size_t row = 0; row < embed.batch.total(); ++row) {
    const Waves waves(embed.weights.frequencies, number, embed.batch[row][number]);
    float* out = embed.out.row(0, row) + number * size;
    for (size_t column = 0; column < size; ++column) {
      const float* of_cosines = table.row(number, 2 * column);
      const float* of_sines = table.row(number, 2 * column + 1);
      FloatVec sum = floats(0);
      for (size_t i = 0; i < table.columns; i += kLanes) {
        sum = hn::MulAdd(load(of_cosines + i), load(&waves.cosines[i]), sum);
        sum = hn::MulAdd(load(of_sines + i), load(&waves.sines[i]), sum);
      }
      out[column] = std::max(sum_of(sum) + intercepts[column], 0.0F);
    }
  }
}

void embed_rows(const Embed& embed) {
  const auto& [inputs, embedding, layers, learned] = *embed.architecture;
  const size_t embedded = embedding.kind == Kind::kNone ? 0 : inputs.numbers;
  const size_t copied = inputs.numbers + inputs.flags - embedded;
  for (size_t row = 0; row < embed.batch.total(); ++row) {
    float* out = embed.out.row(0, row);
    float* end = std::copy_n(embed.batch[row] + embedded, copied, out + embedded * embedding.size);
    std::fill(end, out + embed.out.stride(), 0.0F);
  }
  if (embedding.kind == Kind::kPeriodic) {
    for (size_t number = 0; number < embedded; ++number) embed_periodic(embed, number);
  } else if (embedded > 0) {
    for_each_strip(*embed.architecture, [&](const Strip& strip) { embed_strip(embed, strip); });
  }
  const nn::Tensor& table = embed.weights.levels;
  for_each_level(embed, [&](size_t row, size_t offset, size_t level, auto table_row) {
    float* out = embed.out.row(0, row) + offset;
    if (table_row) {
      std::copy_n(table.row(0, *table_row), table.columns, out);
    } else {
      out[level] = 1;
    }
  });
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(embed_rows);

void nn::cpu::embed(const Embed& arguments) { HWY_DYNAMIC_DISPATCH(embed_rows)(arguments); }

}  // namespace priorfit
#endif
