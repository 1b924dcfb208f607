#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/thread_pool.h"
#include "model/text/analyzer.h"
#include "table/texts.h"

namespace priorfit {

/// An analyzer's terms in every row. Only the training rows count towards their statistics.
struct TermCounts {
  struct Statistics {
    uint64_t hash = 0;
    uint32_t documents = 0;
    uint32_t uses = 0;
  };

  std::vector<Statistics> terms;  ///< In the order of their first use.
  SparseRows rows;                ///< Counts, by position in `terms`.
};

TermCounts count_terms(TextView texts, size_t training_rows, const Analyzer& analyzer,
                       ThreadPool& pool);

}  // namespace priorfit
