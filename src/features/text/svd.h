#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "features/text/tfidf.h"

namespace priorfit {

/// The top right singular vectors of a matrix that is not centred, as in latent semantic analysis.
struct Svd {
  size_t stride = 0;
  AlignedVector<float> vectors;  ///< A row of `stride` for each term. Those past the rank are zero.
  std::vector<double> values;
  double work = 0;
};

/// By randomised subspace iteration (Halko et al. 2011), on a sample of the first `rows` if there
/// are very many.
Svd truncated_svd(const Tfidf& matrix, size_t rows, size_t components, uint64_t seed,
                  ThreadPool& pool);

double svd_work(size_t rows, size_t entries, size_t components);

}  // namespace priorfit
