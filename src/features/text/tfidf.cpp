#include "features/text/tfidf.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace priorfit {
namespace {

/// Ties at the limit go to the terms that came first.
Rows kept_terms(const TermCounts& counts, size_t documents, const VocabularyOptions& options) {
  Rows kept;
  for (uint32_t term = 0; term < counts.terms.size(); ++term) {
    const uint32_t found = counts.terms[term].documents;
    if (found >= options.min_df && found <= options.max_df * static_cast<double>(documents)) {
      kept.push_back(term);
    }
  }
  if (kept.size() <= options.max_terms) return kept;
  std::ranges::nth_element(
      kept, kept.begin() + static_cast<ptrdiff_t>(options.max_terms), {},
      [&](uint32_t term) { return std::pair(~counts.terms[term].uses, term); });
  kept.resize(options.max_terms);
  std::ranges::sort(kept);
  return kept;
}

/// One vocabulary's part of the matrix.
struct Block {
  const TermCounts* counts = nullptr;
  Vocabulary vocabulary;
  uint32_t first_column = 0;
  Rows columns;  ///< By counted term.

  void fit(size_t documents, const VocabularyOptions& options) {
    const Rows kept = kept_terms(*counts, documents, options);
    vocabulary = {.terms = HashIndex(kept.size()), .frequency = options.frequency};
    columns.assign(counts->terms.size(), HashIndex::kAbsent);
    for (const uint32_t term : kept) {
      columns[term] = vocabulary.terms.add(counts->terms[term].hash);
      vocabulary.idf.push_back(1 + std::log(static_cast<float>(1 + documents) /
                                            static_cast<float>(1 + counts->terms[term].documents)));
    }
  }

  uint32_t length(size_t row) const {
    return std::ranges::count_if(counts->rows[row], [&](const Entry& entry) {
      return columns[entry.column] != HashIndex::kAbsent;
    });
  }

  /// Returns the end of what it wrote.
  Entry* write(size_t row, Entry* out) const {
    Entry* end = out;
    for (const auto& [term, count] : counts->rows[row]) {
      if (columns[term] != HashIndex::kAbsent) *end++ = {.column = columns[term], .value = count};
    }
    vocabulary.weigh({out, end});
    for (Entry& entry : std::span(out, end)) entry.column += first_column;
    return end;
  }
};

}  // namespace

double Tfidf::row_work(size_t width) const {
  return static_cast<double>(rows.items().size()) / static_cast<double>(rows.rows()) *
         (kCountingWork + 0.15e-9 * static_cast<double>(round_up(width, kVectorLanes)));
}

const TextCache::Counted& TextCache::find(const Analyzer& analyzer) {
  if (const auto found = counted_.find(analyzer); found != counted_.end()) return found->second;
  Counted counted{
      .stage = make_stage(analyzer),
      .counts = count_terms(data_->text_view(), data_->training_rows, analyzer, *pool_)};
  unpaid_work_ += kCountingWork * static_cast<double>(counted.counts.rows.items().size());
  return counted_[analyzer] = std::move(counted);
}

Tfidf TextCache::tfidf(std::span<const Analyzer> analyzers, const VocabularyOptions& options) {
  constexpr size_t kChunkRows = 512;
  std::vector<Block> blocks(analyzers.size());
  for (size_t i = 0; i < blocks.size(); ++i) blocks[i].counts = &counts(analyzers[i]);
  pool_->for_each(blocks.size(), [&](size_t i) { blocks[i].fit(data_->training_rows, options); });
  Rows lengths(data_->rows());
  pool_->for_chunks(lengths.size(), kChunkRows, [&](size_t begin, size_t end) {
    for (const Block& block : blocks) {
      for (size_t row = begin; row < end; ++row) lengths[row] += block.length(row);
    }
  });
  Tfidf matrix{.rows = SparseRows(lengths), .work = std::exchange(unpaid_work_, 0)};
  for (Block& block : blocks) {
    block.first_column = matrix.columns;
    matrix.columns += block.vocabulary.idf.size();
  }
  pool_->for_chunks(lengths.size(), kChunkRows, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      Entry* out = matrix.rows[row].data();
      for (const Block& block : blocks) out = block.write(row, out);
    }
  });
  for (size_t i = 0; i < blocks.size(); ++i) {
    matrix.work += kWeighingWork * static_cast<double>(blocks[i].counts->rows.items().size());
    matrix.vocabularies.push_back(
        make_stage(std::move(blocks[i].vocabulary), {find(analyzers[i]).stage}));
  }
  return matrix;
}

}  // namespace priorfit
