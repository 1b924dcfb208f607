#pragma once

#include "base/thread_pool.h"
#include "priorfit/fit.h"
#include "priorfit/schema.h"
#include "priorfit/table.h"

namespace priorfit {

/// What the families of a fit read.
enum class TextUse : uint8_t {
  kTextOnly,
  kFeatures,  ///< Some read features, so each text gets summaries among them.
  kAny        ///< The same, unless the table has nothing but text.
};

/// Types every column but the target. Throws InputError if none is usable.
Schema infer_schema(const Table& table, TargetSchema target, const FitOptions& options,
                    TextUse text_use, ThreadPool& pool);

/// How many of a text's summaries are a linear model's scores; the rest are SVD components.
///
/// Folds share their features, so a training row's score comes from a fit that saw the validation
/// rows. That tells next to nothing of one row, but it gives away the mean of a group.
size_t count_text_scores(const TargetSchema& target, bool grouped);

}  // namespace priorfit
