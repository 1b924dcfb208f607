#pragma once

#include "learners/learner.h"
#include "learners/text/spaces.h"

namespace priorfit {

/// The most that a fit of text alone validates on. Estimates of work share among them what is done
/// once for all.
constexpr size_t kTextFolds = 4;

/// TF-IDF, then logistic regression, a linear SVM or ridge.
Family simple_text_family();
/// TF-IDF, a truncated SVD, then the `linear` family.
Family medium_text_family();
/// TF-IDF, then an MLP.
Family complex_text_family();

/// The problem's texts under a tier's hyperparameters. Throws InputError if it has none, or they
/// would take too much memory.
inline Tfidf tfidf_for(const Problem& problem, const ParamReader& given) {
  constexpr size_t kBytesPerEntry = 3 * sizeof(Entry);
  const size_t columns = problem.data->schema.text_columns();
  if (columns == 0) reject("a text model needs a column of text");
  problem.room.require(kBytesPerEntry * estimate_entries(given, *problem.data));
  const TfidfParams params = read_tfidf_params(given, columns);
  return problem.texts->tfidf(params.analyzers, params.vocabulary);
}

}  // namespace priorfit
