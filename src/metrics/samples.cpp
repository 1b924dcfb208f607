#include "metrics/samples.h"

#include <algorithm>
#include <utility>

namespace priorfit {

Sample::Sample(const Outcomes& all, Rows kept)
    : rows(std::move(kept)), target(all.target), labels(all.labels->take(rows)) {
  for (const size_t end : all.fold_ends) {
    fold_ends.push_back(std::ranges::lower_bound(rows, end) - rows.begin());
  }
  if (all.blocks.empty()) return;
  for (const uint32_t row : rows) blocks.push_back(all.blocks[row]);
}

Rows thinned(size_t rows, size_t most) {
  Rows kept;
  for (size_t row = 0; row < rows; row += divide_up(rows, most)) {
    kept.push_back(static_cast<uint32_t>(row));
  }
  return kept;
}

std::array<Sample, 2> halves(const Outcomes& outcomes, size_t most) {
  const Rows rows = thinned(outcomes.labels->size(), most);
  // A half's own blocks are all odd or all even, so it is halved by their next bit.
  uint32_t differing = 0;
  for (const uint32_t block : outcomes.blocks) differing |= block ^ outcomes.blocks.front();
  const uint32_t bit = differing & (~differing + 1);
  std::array<Rows, 2> parts;
  for (size_t i = 0; i < rows.size(); ++i) {
    const bool second = bit == 0 ? i % 2 == 1 : (outcomes.blocks[rows[i]] & bit) != 0;
    parts.at(second ? 1 : 0).push_back(rows[i]);
  }
  return {Sample(outcomes, std::move(parts[0])), Sample(outcomes, std::move(parts[1]))};
}

}  // namespace priorfit
