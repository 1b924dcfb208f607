#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "base/thread_pool.h"
#include "table/dataset.h"

namespace priorfit {

/// The meta-features that ExpertRL-HPO's selector reads. docs/text.md defines them.
constexpr auto kMetaFeatures = std::to_array<std::string_view>({"log_rows",
                                                                "log_classes",
                                                                "log_smallest_class",
                                                                "log_imbalance",
                                                                "class_entropy",
                                                                "majority_share",
                                                                "minority_share",
                                                                "log_mean_tokens",
                                                                "log_median_tokens",
                                                                "token_count_spread",
                                                                "log_long_tokens",
                                                                "log_mean_characters",
                                                                "short_share",
                                                                "log_mean_sentences",
                                                                "tokens_per_sentence",
                                                                "log_vocabulary",
                                                                "distinct_share",
                                                                "singleton_share",
                                                                "token_entropy",
                                                                "zipf_slope",
                                                                "top_share",
                                                                "token_length",
                                                                "distinct_bigram_share",
                                                                "unseen_rate",
                                                                "digit_share",
                                                                "upper_share",
                                                                "punctuation_share",
                                                                "non_ascii_share",
                                                                "duplicate_share",
                                                                "density",
                                                                "centroid_cosine",
                                                                "svd_share",
                                                                "baseline_accuracy",
                                                                "baseline_spread",
                                                                "naive_bayes_accuracy",
                                                                "learning_gain",
                                                                "baseline_margin"});

using TextProfile = std::array<double, kMetaFeatures.size()>;

/// Of the training rows, with all text columns as one document. A regression's quartiles stand for
/// classes. What is undefined is zero.
TextProfile profile_texts(const Dataset& data, ThreadPool& pool);

}  // namespace priorfit
