#include <algorithm>
#include <array>

#include "learners/neural/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/neural/cpu/embed_gradient.cpp"
#include <hwy/foreach_target.h>

#include "model/neural/kernels/embed-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

using nn::EmbedGradient;
using Kind = nn::Embedding::Kind;

/// Calls `visit(x, gradient)` for each row.
template <typename Visit>
HWY_INLINE void scan_strip(const EmbedGradient& back, const Strip& strip, const Visit& visit) {
  const nn::Batch batch = back.forward.batch;
  const size_t stride = back.out_gradient.stride();
  const float* gradient = back.out_gradient.row(0) + strip.offset;
  for (size_t row = 0; row < batch.total(); ++row, gradient += stride) {
    visit(batch[row][strip.number], hn::LoadN(Floats(), gradient, strip.count));
  }
}

/// The gradients of slope × x + intercept.
struct LineSums {
  FloatVec slopes;
  FloatVec intercepts;

  HWY_INLINE LineSums() : slopes(floats(0)), intercepts(floats(0)) {}
  HWY_INLINE void add(FloatVec x, FloatVec gradient) {
    slopes = hn::MulAdd(gradient, x, slopes);
    intercepts = hn::Add(intercepts, gradient);
  }
  HWY_INLINE void save(const Strip& strip, const nn::Tensor& to_slopes,
                       const nn::Tensor& to_intercepts) const {
    add_to(slopes, strip.of(to_slopes));
    add_to(intercepts, strip.of(to_intercepts));
  }
};

HWY_INLINE FloatVec where_positive(FloatVec value, FloatVec gradient) {
  return hn::IfThenElseZero(hn::Gt(value, floats(0)), gradient);
}

void linear_gradient(const EmbedGradient& back, const Strip& strip) {
  const FloatVec slopes = strip.load_from(back.forward.weights.slopes);
  const FloatVec intercepts = strip.load_from(back.forward.weights.intercepts);
  LineSums line;
  scan_strip(back, strip, [&](float x, FloatVec gradient) {
    line.add(floats(x), where_positive(hn::MulAdd(slopes, floats(x), intercepts), gradient));
  });
  line.save(strip, back.sums.slopes, back.sums.intercepts);
}

void cosine_gradient(const EmbedGradient& back, const Strip& strip) {
  const CosineStrip cosine(back.forward.weights, strip);
  const FloatVec slopes = strip.load_from(back.forward.weights.slopes);
  LineSums outer;
  LineSums inner;
  scan_strip(back, strip, [&](float x, FloatVec gradient) {
    outer.add(cosine.value(floats(x)), gradient);
    inner.add(floats(x), hn::Mul(hn::Mul(gradient, slopes), cosine.slope(floats(x))));
  });
  outer.save(strip, back.sums.slopes, back.sums.intercepts);
  inner.save(strip, back.sums.frequencies, back.sums.phases);
}

/// A value adds its share to its own bin's row, and its whole gradient to every row below. The
/// latter is summed by bin, and spread downwards once at the end.
void piecewise_gradient(const EmbedGradient& back, const Strip& strip) {
  const nn::Embedding& embedding = back.forward.architecture->embedding;
  const PiecewiseStrip pieces(back.forward.weights, strip);
  float* table = strip.of(back.sums.table);
  const size_t stride = back.sums.table.stride();
  std::array<float, nn::Embedding::kMaxTerms * kLanes> by_bin;
  std::fill_n(by_bin.begin(), embedding.terms * kLanes, 0.0F);
  LineSums line;
  scan_strip(back, strip, [&](float x, FloatVec gradient) {
    line.add(floats(x), gradient);
    const PiecewiseStrip::Place place = pieces.locate(x);
    if (embedding.relu) gradient = where_positive(pieces.value(place), gradient);
    add_to(hn::Mul(gradient, floats(place.share)), table + place.bin * stride);
    add_to(gradient, &by_bin[place.bin * kLanes]);
  });
  FloatVec above = floats(0);
  for (size_t bin = embedding.terms; bin-- > 0;) {
    add_to(above, table + bin * stride);
    above = hn::Add(above, load(&by_bin[bin * kLanes]));
  }
  if (embedding.kind == Kind::kPiecewise) {
    line.save(strip, back.sums.slopes, back.sums.intercepts);
  } else {
    add_to(above, strip.of(back.sums.intercepts));
  }
}

void periodic_gradient(const EmbedGradient& back, size_t number) {
  const nn::Embed& embed = back.forward;
  const nn::Tensor& table = embed.weights.table;
  const size_t size = embed.architecture->embedding.size;
  for (size_t row = 0; row < embed.batch.total(); ++row) {
    const float x = embed.batch[row][number];
    const Waves waves(embed.weights.frequencies, number, x);
    const float* out = embed.out.row(0, row) + number * size;
    const float* gradients = back.out_gradient.row(0, row) + number * size;
    std::array<float, nn::Embedding::kMaxTerms> passed;
    for (size_t column = 0; column < size; ++column) {
      passed[column] = out[column] > 0 ? gradients[column] : 0;
      back.sums.intercepts.row(number)[column] += passed[column];
    }
    for (size_t i = 0; i < table.columns; i += kLanes) {
      const FloatVec cosines = load(&waves.cosines[i]);
      const FloatVec sines = load(&waves.sines[i]);
      const float* weights = table.row(number) + i;
      float* sums = back.sums.table.row(number) + i;
      FloatVec of_cosines = floats(0);
      FloatVec of_sines = floats(0);
      for (size_t column = 0, at = 0, stride = table.stride(); column < size;
           ++column, at += 2 * stride) {
        const FloatVec gradient = floats(passed[column]);
        of_cosines = hn::MulAdd(gradient, load(weights + at), of_cosines);
        of_sines = hn::MulAdd(gradient, load(weights + at + stride), of_sines);
        add_to(hn::Mul(gradient, cosines), sums + at);
        add_to(hn::Mul(gradient, sines), sums + at + stride);
      }
      const FloatVec of_angles = hn::NegMulAdd(of_cosines, sines, hn::Mul(of_sines, cosines));
      add_to(hn::Mul(of_angles, floats(kTurn * x)), back.sums.frequencies.row(number) + i);
    }
  }
}

void embedding_gradients(const EmbedGradient& back) {
  const nn::Architecture& architecture = *back.forward.architecture;
  const Kind kind = architecture.embedding.kind;
  if (kind == Kind::kPeriodic) {
    for (size_t i = 0; i < architecture.inputs.numbers; ++i) periodic_gradient(back, i);
  } else if (kind != Kind::kNone) {
    auto* of_strip = kind == Kind::kLinear ? linear_gradient : piecewise_gradient;
    if (kind == Kind::kCosine) of_strip = cosine_gradient;
    for_each_strip(architecture, [&](const Strip& strip) { of_strip(back, strip); });
  }
  const nn::Tensor& table = back.sums.levels;
  if (!table) return;
  for_each_level(back.forward, [&](size_t row, size_t offset, size_t /*level*/, auto table_row) {
    if (!table_row) return;
    const float* gradient = back.out_gradient.row(0, row) + offset;
    float* sums = table.row(0, *table_row);
    for (size_t i = 0; i < table.columns; ++i) sums[i] += gradient[i];
  });
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(embedding_gradients);

void nn::cpu::embed_gradient(const EmbedGradient& arguments) {
  HWY_DYNAMIC_DISPATCH(embedding_gradients)(arguments);
}

}  // namespace priorfit
#endif
