#include "model/text/vocabulary.h"

#include <cmath>

namespace priorfit {

void Vocabulary::weigh(std::span<Entry> row) const {
  double squares = 0;
  for (auto& [column, value] : row) {
    if (value > 1 && frequency != TermFrequency::kCount) {
      value = frequency == TermFrequency::kBinary ? 1 : 1 + std::log(value);
    }
    value *= idf[column];
    squares += value * value;
  }
  const auto factor = static_cast<float>(1 / std::sqrt(squares));
  for (Entry& entry : row) entry.value *= factor;
}

void Vocabulary::apply(const Ragged<Term>& counted, SparseRows& rows) const {
  rows.clear();
  for (size_t row = 0; row < counted.rows(); ++row) {
    for (const Term& term : counted[row]) terms.prefetch(term.hash);
    for (const Term& term : counted[row]) {
      const uint32_t column = terms.find(term.hash);
      if (column != HashIndex::kAbsent) {
        rows.items().push_back({.column = column, .value = static_cast<float>(term.count)});
      }
    }
    weigh(rows.open_row());
    rows.end_row();
  }
}

}  // namespace priorfit
