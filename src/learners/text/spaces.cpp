#include "learners/text/spaces.h"

#include <array>

namespace priorfit {
namespace {

using enum Parameter::Kind;
using enum Parameter::Law;

constexpr std::array kTokens{"all", "scikit-learn"};
constexpr std::array kLosses{"logistic", "squared-hinge"};
constexpr double kLongest = Analyzer::kLongest;

// clang-format off
// NOLINTBEGIN(modernize-use-designated-initializers): a table reads better by position
constexpr auto kTfidf = std::to_array<Parameter>({
    {"ngrams", kInteger, 2, {0, kLongest}, kUniform, {1, 3},
     "Most words in a term."},
    {"characters", kFlag, 0, {0, 1}, kUniform, {0, 1},
     "Add terms of characters within words, with a vocabulary of their own."},
    {"character_ngrams", kInteger, 5, {2, kLongest}, kDefault, {},
     "Most characters in those; the fewest is 2."},
    choice("tokens", kTokens, "all", "Which words count."),
    {"min_df", kInteger, 2, {1, 1e9}, kLogUniform, {1, 5},
     "Fewest documents that have a term."},
    {"max_df", kReal, 1, {0, 1}, kUniform, {0.7, 1},
     "Greatest share of them."},
    choice("tf", kTermFrequencies, "sublinear", "A term's worth in a document: its count, 1 + ln of that, or 1.", kUniform),
});

constexpr auto kSimple = std::to_array<Parameter>({
    {"max_terms", kInteger, 1e6, {1, 1e8}, kLogUniform, {3e4, 1e6},
     "In each vocabulary; the commonest are kept."},
    choice("loss", kLosses, "squared-hinge", "Of each class against the rest. A regression is always ridge.", kUniform),
    {"C", kReal, 1, {1e-9, 1e9}, kLogUniform, {0.03, 30},
     "1 / the L2 penalty, as in scikit-learn."},
    {"naive_bayes", kReal, 0, {0, 1}, kUniform, {0, 1},
     "How far each term's penalty follows its naive Bayes log ratio; 1 is NBSVM."},
    {"balanced", kFlag, 0, {0, 1}, kUniform, {0, 1},
     "Give every class the same weight in training."},
});

constexpr auto kFewerTerms = std::to_array<Parameter>({
    {"max_terms", kInteger, 3e4, {1, 1e8}, kLogUniform, {5e3, 1e5},
     "In each vocabulary; the commonest are kept."},
});

constexpr auto kMedium = std::to_array<Parameter>({
    {"components", kInteger, 100, {1, 2000}, kLogUniform, {50, 500},
     "Of the truncated SVD."},
    {"unit_length", kFlag, 1, {0, 1}, kUniform, {0, 1},
     "Scale each row's components to it."},
    {"C", kReal, 10, {1e-5, 1e9}, kLogUniform, {0.01, 100},
     "1 / the L2 penalty of the logistic regression, on standardised components of unit length in all."},
});

constexpr auto kComplex = std::to_array<Parameter>({
    {"layers", kInteger, 1, {1, 8}, kUniform, {1, 2},
     "Hidden layers."},
    {"width", kInteger, 64, {1, 4096}, kLogUniform, {32, 256},
     "Of each."},
    {"dropout", kReal, 0.3, {0, 0.99}, kUniform, {0, 0.5},
     "After each."},
    {"learning_rate", kReal, 1e-3, {1e-9, 1}, kLogUniform, {1e-4, 1e-2},
     "AdamW's. The first layer takes Adagrad steps, on the terms of each batch alone, at 30 times this."},
    {"weight_decay", kReal, 1e-4, {0, 1e3}, kLogUniform, {1e-6, 1e-2},
     "AdamW's."},
    {"batch_size", kInteger, 64, {1, 65'536}, kUniform, {64, 256},
     "Rows per step.", 64},
    {"epochs", kInteger, 20, {1, 1e6}, kDefault, {},
     "Most passes over the rows. Training ends after two without a gain."},
});
// NOLINTEND(modernize-use-designated-initializers)
// clang-format on

Params drawn(const Space& space, size_t id) {
  Random random(derive_seed(4, id));
  return space.sample(random);
}

}  // namespace

const Space& simple_text_space() {
  static const Space space({kTfidf, kSimple});
  return space;
}

const Space& medium_text_space() {
  static const Space space({kTfidf, kFewerTerms, kMedium});
  return space;
}

const Space& complex_text_space() {
  static const Space space({kTfidf, kFewerTerms, kComplex});
  return space;
}

TfidfParams read_tfidf_params(const ParamReader& given, size_t columns) {
  TfidfParams read{.vocabulary = {.min_df = given.get<size_t>("min_df"),
                                  .max_df = given.get("max_df"),
                                  .max_terms = given.get<size_t>("max_terms"),
                                  .frequency = given.get<TermFrequency>("tf")}};
  const bool plain = given.get<bool>("tokens");
  for (uint32_t column = 0; column < columns; ++column) {
    if (given.get("ngrams") > 0) {
      read.analyzers.push_back(
          {.column = column, .plain = plain, .longest = given.get<uint8_t>("ngrams")});
    }
    if (given.get<bool>("characters") || given.get("ngrams") == 0) {
      read.analyzers.push_back({.column = column,
                                .unit = Analyzer::Unit::kCharacters,
                                .plain = plain,
                                .shortest = 2,
                                .longest = given.get<uint8_t>("character_ngrams")});
    }
  }
  return read;
}

SparseLinearParams read_sparse_linear_params(const Params& params) {
  const ParamReader given{.space = &simple_text_space(), .params = &params};
  return {.loss = given.get<LinearLoss>("loss"),
          .c = given.get("C"),
          .naive_bayes = given.get("naive_bayes"),
          .balanced = given.get<bool>("balanced")};
}

size_t estimate_entries(const ParamReader& given, const Dataset& data) {
  double per_byte = 0;
  for (const Analyzer& analyzer : read_tfidf_params(given, 1).analyzers) {
    per_byte += (analyzer.unit == Analyzer::Unit::kWords ? 0.16 : 0.5) *
                (analyzer.longest - analyzer.shortest + 1);
  }
  return static_cast<size_t>(per_byte * static_cast<double>(data.texts.bytes()));
}

Params draw_simple_text(size_t id) {
  if (id == 0) return {{"characters", true}, {"C", 0.3}, {"naive_bayes", 0.5}};
  if (id == 1) return {{"ngrams", 3.0}, {"tf", "binary"}, {"C", 0.5}, {"naive_bayes", 0.8}};
  return drawn(simple_text_space(), id);
}

Params draw_medium_text(size_t id) {
  return id == 0 ? Params{{"ngrams", 1.0}} : drawn(medium_text_space(), id);
}

Params draw_complex_text(size_t id) {
  return id == 0 ? Params{{"characters", true}} : drawn(complex_text_space(), id);
}

Params hasten_text(Params params, double speedup) {
  constexpr double kCostOfCharacters = 6;
  if (simple_text_space().value(params, "characters") != 0) speedup /= kCostOfCharacters;
  params["characters"] = false;
  if (speedup > 1.5) params["ngrams"] = 1.0;
  return params;
}

}  // namespace priorfit
