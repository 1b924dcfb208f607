#include "features/text/term_counts.h"

#include <algorithm>
#include <utility>

#include "base/hash_index.h"

namespace priorfit {
namespace {

/// Counts a stretch of rows, with terms numbered by its own index. It leaves room for `most_rows`.
SparseRows count_stretch(TextView texts, const Analyzer& analyzer, size_t most_rows,
                         HashIndex& index) {
  constexpr size_t kSampleRows = 200;
  SparseRows rows;
  Analyzer::Scratch scratch;
  Ragged<Term> counted;
  for (size_t row = 0; row < texts.rows; ++row) {
    // Growing would touch twice the memory, and fresh pages cost as much as the counting.
    if (row == kSampleRows) {
      rows.items().reserve(std::min(rows.items().size() / kSampleRows * most_rows * 5 / 4,
                                    analyzer.longest * texts.cells->bytes()));
    }
    counted.clear();
    analyzer.count(texts(row, analyzer.column), scratch, counted);
    for (const Term& term : counted[0]) index.prefetch(term.hash);
    for (const Term& term : counted[0]) {
      rows.items().push_back(
          {.column = index.add(term.hash), .value = static_cast<float>(term.count)});
    }
    rows.end_row();
  }
  return rows;
}

}  // namespace

TermCounts count_terms(TextView texts, size_t training_rows, const Analyzer& analyzer,
                       ThreadPool& pool) {
  constexpr size_t kLeastRows = 256;
  const size_t stretch = std::max(kLeastRows, divide_up(texts.rows, pool.size()));
  std::vector<SparseRows> parts(divide_up(texts.rows, stretch));
  std::vector<HashIndex> indexes(parts.size());
  pool.for_chunks(texts.rows, stretch, [&](size_t begin, size_t end) {
    parts[begin / stretch] =
        count_stretch(texts.slice(begin, end - begin), analyzer,
                      begin == 0 ? texts.rows : end - begin, indexes[begin / stretch]);
  });

  // Merging in order numbers the terms as one thread would have.
  HashIndex& index = indexes.front();
  for (size_t part = 1; part < parts.size(); ++part) {
    constexpr size_t kAhead = 16;
    const HashIndex own = std::move(indexes[part]);
    std::vector<uint32_t> numbers(own.keys().size());
    for (size_t i = 0; i < numbers.size(); ++i) {
      if (i + kAhead < numbers.size()) index.prefetch(own.keys()[i + kAhead]);
      numbers[i] = index.add(own.keys()[i]);
    }
    for (Entry& entry : parts[part].items()) entry.column = numbers[entry.column];
    parts.front().append(std::exchange(parts[part], {}));
  }

  TermCounts counts{.rows = std::move(parts.front())};
  counts.terms.reserve(index.keys().size());
  for (const uint64_t hash : index.keys()) counts.terms.push_back({.hash = hash});
  for (size_t row = 0; row < training_rows; ++row) {
    for (const auto& [term, count] : counts.rows[row]) {
      ++counts.terms[term].documents;
      counts.terms[term].uses += static_cast<uint32_t>(count);
    }
  }
  return counts;
}

}  // namespace priorfit
