#pragma once

#include <cstddef>
#include <vector>

#include "features/text/tfidf.h"
#include "learners/linear/solver.h"
#include "learners/space.h"

// The hyperparameters of the three tiers of text models (ExpertRL-HPO).
namespace priorfit {

struct TfidfParams {
  std::vector<Analyzer> analyzers;
  VocabularyOptions vocabulary;
};

struct SparseLinearParams {
  LinearLoss loss = LinearLoss::kSquaredHinge;
  double c = 1;
  double naive_bayes = 0;
  bool balanced = false;
};

const Space& simple_text_space();
const Space& medium_text_space();
const Space& complex_text_space();

/// For each of `columns` text columns.
TfidfParams read_tfidf_params(const ParamReader& given, size_t columns);
SparseLinearParams read_sparse_linear_params(const Params& params);

/// About how many entries the TF-IDF matrix has.
size_t estimate_entries(const ParamReader& given, const Dataset& data);

// Built-in configs: a few sound ones, and then draws.
Params draw_simple_text(size_t id);
Params draw_medium_text(size_t id);
Params draw_complex_text(size_t id);

/// Does without character n-grams, and then without word pairs.
Params hasten_text(Params params, double speedup);

}  // namespace priorfit
