#include "model/leaf_table.h"

#include <algorithm>
#include <cmath>

#include "model/tree_replay.h"

namespace priorfit {

LeafTable LeafTable::first_lines(size_t count) const {
  if (count >= lines.size()) return *this;
  return {.lines = {lines.begin(), lines.begin() + static_cast<ptrdiff_t>(count)},
          .terms = {terms.begin(), terms.begin() + lines[count].first_term}};
}

void LeafTable::add(float entry, const TreeRows& rows, size_t row, float* score,
                    size_t stride) const {
  constexpr double kLargest = 1e9;  // Sums stay finite however far out a row is.
  const auto position = static_cast<size_t>(entry);
  if (width > 0) {
    for (size_t k = 0; k < width; ++k) score[k * stride] += vectors[position * width + k];
    return;
  }
  const Line& line = lines[position];
  const size_t id = rows.ids.empty() ? row : rows.ids[row];
  double value = line.intercept;
  for (const Term& term : std::span(terms).subspan(line.first_term, line.terms)) {
    value += term.slope * (rows.features.column(term.feature)[id] - term.centre);
  }
  *score += std::isnan(value) ? line.constant
                              : static_cast<float>(std::clamp(value, -kLargest, kLargest));
}

void LeafTable::add(TreeView tree, const TreeRows& rows, std::vector<float>& scratch, float* scores,
                    size_t stride) const {
  const size_t count = rows.bins->rows();
  if (empty()) {
    add_tree(tree, *rows.bins, 0, count, scores);
    return;
  }
  scratch.assign(round_up(count, kVectorBytes), 0);
  add_tree(tree, *rows.bins, 0, count, scratch.data());
  for (size_t row = 0; row < count; ++row) add(scratch[row], rows, row, scores + row, stride);
}

}  // namespace priorfit
