#include <hwy/cache_control.h>

#include <array>
#include <limits>

#include "learners/trees/kernels/row_search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learners/trees/kernels/random_tests.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "learners/trees/kernels/split_score-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorfit::HWY_NAMESPACE {
namespace {

void draw_tests(const ColumnLanes& columns, uint32_t seed, const LaneTests& tests) {
  for (size_t first = 0; first < columns.size; first += kLanes) {
    const WordVec bits = random_bits(hn::Iota(Words(), static_cast<uint32_t>(first)), seed);
    const IntVec offered = load_bytes(columns.tests + first);
    const IntVec has_missing = load_bytes(columns.has_missing + first);
    const IntVec pick =
        hn::ShiftRight<16>(hn::Mul(hn::BitCast(Ints(), hn::ShiftRight<16>(bits)), offered));
    const IntVec bin = hn::Add(pick, hn::Sub(ints(1), has_missing));
    const IntVec missing_right = hn::Min(hn::And(hn::BitCast(Ints(), bits), has_missing), bin);
    const auto one_hot = hn::Gt(load_bytes(columns.one_hot + first), ints(0));
    const IntVec low = hn::IfThenElse(one_hot, bin, missing_right);
    hn::Store(low, Ints(), tests.low + first);
    hn::Store(hn::IfThenElse(hn::Gt(offered, ints(0)), hn::Sub(bin, low), ints(-1)), Ints(),
              tests.span + first);
  }
}

/// One vector of tests and the sums of the rows that have passed them.
class Probe {
 public:
  Probe() = default;
  // An unsigned comparison, shifted so that a signed one does it: all instruction sets have that.
  HWY_INLINE Probe(const LaneTests& tests, size_t first)
      : first_(first),
        shift_(hn::Sub(ints(kLowest), hn::Load(Ints(), tests.low + first))),
        limit_(hn::Add(ints(kLowest + 1), hn::Load(Ints(), tests.span + first))),
        sums_(LaneSums::zero()) {}

  HWY_INLINE void add(const uint8_t* bins, const LaneSums& gradient) {
    sums_.add_where(hn::Gt(limit_, hn::Add(load_bytes(bins + first_), shift_)), gradient);
  }
  HWY_INLINE void merge(const Probe& other) { sums_ = sums_.plus(other.sums_); }
  HWY_INLINE void store(int32_t* sums, size_t size) const {
    hn::Store(sums_.gradient, Ints(), sums + first_);
    hn::Store(sums_.hessian, Ints(), sums + size + first_);
  }

 private:
  static constexpr int32_t kLowest = std::numeric_limits<int32_t>::min();
  size_t first_;
  IntVec shift_;
  IntVec limit_;
  LaneSums sums_;
};

template <size_t kVectors, bool kPrefetch>
HWY_INLINE void probe_rows(const RowSet& set, const LaneTests& tests, const size_t* firsts,
                           int32_t* sums) {
  // A lone probe would wait on its own additions, so it gets a twin for the odd rows.
  constexpr size_t kRowsAtOnce = kVectors == 1 ? 2 : 1;
  std::array<Probe, kVectors * kRowsAtOnce> probes;
  for (size_t i = 0; i < probes.size(); ++i) probes[i] = Probe(tests, firsts[i % kVectors]);
  const auto add_row = [&](const uint32_t* row, size_t first_probe) HWY_ATTR {
    if constexpr (kPrefetch) {
      hwy::Prefetch(set.bins + row[kLookahead] * set.stride + firsts[0]);
      hwy::Prefetch(set.gradients + row[kLookahead]);
    }
    const LaneSums gradient = LaneSums::at(set.gradients + *row);
    const uint8_t* bins = set.bins + *row * set.stride;
    HWY_UNROLL(4)
    for (size_t v = 0; v < kVectors; ++v) probes[first_probe + v].add(bins, gradient);
  };
  size_t i = 0;
  for (; i + kRowsAtOnce <= set.rows.size(); i += kRowsAtOnce) {
    add_row(&set.rows[i], 0);
    if constexpr (kRowsAtOnce == 2) add_row(&set.rows[i + 1], 1);
  }
  if constexpr (kRowsAtOnce == 2) {
    if (i < set.rows.size()) add_row(&set.rows[i], 0);
    probes[0].merge(probes[1]);
  }
  for (size_t v = 0; v < kVectors; ++v) probes[v].store(sums, tests.size);
}

template <bool kPrefetch>
HWY_INLINE void probe_vectors(const RowSet& set, const LaneTests& tests, int32_t* sums) {
  std::array<size_t, 4> firsts{};
  size_t count = 0;
  for (size_t first = 0; first < tests.size; first += kLanes) {
    if (hn::AllTrue(Ints(), hn::Lt(hn::Load(Ints(), tests.span + first), ints(0)))) {
      Probe(tests, first).store(sums, tests.size);
      continue;
    }
    firsts[count++] = first;
    if (count == firsts.size()) {
      probe_rows<4, kPrefetch>(set, tests, firsts.data(), sums);
      count = 0;
    }
  }
  if (count == 3) probe_rows<3, kPrefetch>(set, tests, firsts.data(), sums);
  if (count == 2) probe_rows<2, kPrefetch>(set, tests, firsts.data(), sums);
  if (count == 1) probe_rows<1, kPrefetch>(set, tests, firsts.data(), sums);
}

HWY_FLATTEN void sum_passing_rows(const RowSet& set, const LaneTests& tests, int32_t* sums) {
  if (set.prefetch) {
    probe_vectors<true>(set, tests, sums);
  } else {
    probe_vectors<false>(set, tests, sums);
  }
}

SplitChoice best_test(const LaneTests& tests, const int32_t* sums, const SplitRules& rules,
                      uint8_t* offered) {
  const hn::Rebind<uint8_t, Ints> bytes;
  BestSplit best(rules);
  for (size_t first = 0; first < tests.size; first += kLanes) {
    const FloatVec scores = best.score({.gradient = hn::Load(Ints(), sums + first),
                                        .hessian = hn::Load(Ints(), sums + tests.size + first)});
    best.offer(scores, hn::Iota(Ints(), static_cast<int32_t>(first)));
    const auto gains = hn::RebindMask(Ints(), hn::Gt(scores, floats(rules.score_to_beat)));
    hn::StoreU(hn::DemoteTo(bytes, hn::IfThenElseZero(gains, load_bytes(offered + first))), bytes,
               offered + first);
  }
  const auto [score, tag] = best.winner();
  const auto column = static_cast<size_t>(tag);
  return {.score = score,
          .column = static_cast<uint16_t>(column),
          .range = {.low = static_cast<uint8_t>(tests.low[column]),
                    .span = static_cast<uint8_t>(tests.span[column])},
          .left = pack(sums[column], sums[tests.size + column])};
}

}  // namespace
}  // namespace priorfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace priorfit {

HWY_EXPORT(draw_tests);
void draw_tests(const ColumnLanes& columns, uint32_t seed, const LaneTests& tests) {
  HWY_DYNAMIC_DISPATCH(draw_tests)(columns, seed, tests);
}

HWY_EXPORT(sum_passing_rows);
void sum_passing_rows(const RowSet& rows, const LaneTests& tests, int32_t* sums) {
  HWY_DYNAMIC_DISPATCH(sum_passing_rows)(rows, tests, sums);
}

HWY_EXPORT(best_test);
SplitChoice best_test(const LaneTests& tests, const int32_t* sums, const SplitRules& rules,
                      uint8_t* offered) {
  return HWY_DYNAMIC_DISPATCH(best_test)(tests, sums, rules, offered);
}

}  // namespace priorfit
#endif
