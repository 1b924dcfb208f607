#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <span>
#include <vector>

#include "features/text/term_counts.h"
#include "model/graph.h"
#include "table/dataset.h"

namespace priorfit {

/// As in scikit-learn's TfidfVectorizer.
struct VocabularyOptions {
  size_t min_df = 1;
  double max_df = 1;
  size_t max_terms = std::numeric_limits<size_t>::max();
  TermFrequency frequency = TermFrequency::kCount;
};

/// Every row of a table under some vocabularies, side by side.
struct Tfidf {
  std::vector<StagePtr> vocabularies;
  size_t columns = 0;
  SparseRows rows;
  double work = 0;

  /// The work to predict one row with a projection of this width.
  double row_work(size_t width) const;
};

/// The counted terms of a table's texts, which trials share. One thread may use it at a time.
class TextCache {
 public:
  /// The data and the pool must outlive it.
  TextCache(const Dataset& data, ThreadPool& pool) : data_(&data), pool_(&pool) {}

  const TermCounts& counts(const Analyzer& analyzer) { return find(analyzer).counts; }
  /// A vocabulary for each analyzer, from the training rows. The target plays no part.
  Tfidf tfidf(std::span<const Analyzer> analyzers, const VocabularyOptions& options);

 private:
  struct Counted {
    StagePtr stage;
    TermCounts counts;
  };

  const Counted& find(const Analyzer& analyzer);

  const Dataset* data_;
  ThreadPool* pool_;
  std::map<Analyzer, Counted> counted_;
  double unpaid_work_ = 0;  ///< Of counting; the next matrix is charged for it.
};

/// The work to count one entry of a matrix, and to weigh it.
constexpr double kCountingWork = 20e-9;
constexpr double kWeighingWork = 6e-9;

}  // namespace priorfit
