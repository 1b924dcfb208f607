#include "meta/sampler.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/error.h"
#include "meta/learnability.h"
#include "meta/priors/realism.h"
#include "table/splits.h"

namespace priorfit::meta {
namespace {

constexpr size_t kFewestRows = 100;
constexpr size_t kMostRows = 1'000'000;
constexpr size_t kMostFeatures = 1000;

Index draw_classes(Draws& draws, Prior prior, uint64_t index) {
  // Every 20 tasks in a row have TabICLv2's exact shares.
  const bool exact = prior == Prior::kTabiclV2;
  const uint64_t twentieth = exact ? 7 * index % 20 : draws.random().below(20);
  if (twentieth < (exact ? 10U : 8U)) return 0;
  return twentieth < (exact ? 17U : 14U) ? 2 : draws.plain().integer(3, 11);
}

Index feature_cap(Index rows) {
  constexpr std::array<std::pair<Index, Index>, 5> kCaps{
      {{10'240, 100}, {20'000, 80}, {30'000, 60}, {40'000, 40}, {50'000, 30}}};
  for (const auto& [most_rows, cap] : kCaps) {
    if (rows <= most_rows) return cap;
  }
  return 20;
}

Shape draw_shape(Draws& draws, const Corpus& corpus, uint64_t index) {
  const bool graph = corpus.prior == Prior::kTabiclV2;
  const size_t most = corpus.max_rows.value_or(graph ? 59'999 : 32'768);
  const size_t published_fewest = graph ? 400 : 1024;
  const size_t fewest =
      corpus.min_rows.value_or(std::min(most, corpus.realism ? kFewestRows : published_fewest));
  if (fewest < kFewestRows || fewest > most || most > kMostRows) {
    reject("rows must be a range within {} to {}, but are {} to {}", kFewestRows, kMostRows, fewest,
           most);
  }
  const size_t widest = corpus.max_features.value_or(1);
  if (widest < 1 || widest > kMostFeatures) {
    reject("--max-features must be from 1 to {}, but is {}", kMostFeatures, widest);
  }
  Shape shape{
      .rows = draws.plain().log_integer(static_cast<Index>(fewest), static_cast<Index>(most) + 1)};
  const auto cap =
      static_cast<Index>(corpus.max_features.value_or(graph ? feature_cap(shape.rows) : 64));
  shape.features = graph ? std::lround(draws.plain().uniform(1, static_cast<double>(cap)))
                         : draws.plain().log_integer(std::min<Index>(4, cap), cap + 1);
  shape.classes = draw_classes(draws, corpus.prior, index);
  return shape;
}

std::optional<Draft> draw_draft(Draws& draws, const Corpus& corpus, Shape shape) {
  constexpr std::array kPriors{draw_tabicl_v2, draw_tabicl_v1, draw_tabpfn_v1};
  const bool unbalanced = corpus.realism && shape.classes > 0 && draws.coin(0.4);
  Shape drawn = shape;
  if (unbalanced) drawn.rows *= 2;
  std::optional<Draft> draft = kPriors.at(static_cast<size_t>(corpus.prior))(draws, drawn);
  const auto finite = [](const DraftColumn& column) { return column.values.allFinite(); };
  if (!draft || draft->columns.empty() || !std::ranges::all_of(draft->columns, finite) ||
      !draft->target.allFinite() || is_constant(draft->target)) {
    return std::nullopt;
  }
  if (unbalanced) unbalance(draws, *draft, shape);
  if (corpus.realism) add_realism(draws, *draft, shape);
  return draft;
}

/// Numbers the values from zero, in order, and returns how many there are.
size_t renumber(std::span<double> values) {
  std::map<double, double> codes;
  for (const double value : values) {
    if (!std::isnan(value)) codes[value];
  }
  double next = 0;
  for (auto& [value, code] : codes) code = next++;
  for (double& value : values) {
    if (!std::isnan(value)) value = codes[value];
  }
  return codes.size();
}

MetaTask to_task(const Draft& draft, Shape shape, Random& random) {
  const Task by_classes = shape.classes == 2 ? Task::kBinary : Task::kMulticlass;
  MetaTask task{.kind = shape.classes == 0 ? Task::kRegression : by_classes,
                .features = Matrix(shape.rows, draft.columns.size()),
                .target = {draft.target.begin(), draft.target.end()},
                .training = row_range(0, shape.rows)};
  for (const auto& [values, categorical] : draft.columns) {
    const std::span<double> column = task.features.column(task.levels.size());
    std::ranges::copy(values, column.begin());
    task.levels.push_back(categorical ? renumber(column) : 0);
  }
  task.test = hold_out_fifth(task, task.training, random);
  task.validation = hold_out_fifth(task, task.training, random);
  return task;
}

bool has_enough_classes(const MetaTask& task, Shape shape, Prior prior) {
  const auto classes_in = [&](const Rows& rows) {
    std::set<double> classes;
    for (const uint32_t row : rows) classes.insert(task.target[row]);
    return std::ssize(classes);
  };
  const Index elsewhere = prior == Prior::kTabiclV2 ? shape.classes : 2;
  return shape.classes == 0 ||
         (classes_in(task.training) == shape.classes && classes_in(task.validation) >= elsewhere &&
          classes_in(task.test) >= elsewhere);
}

}  // namespace

MetaTask sample_task(const Corpus& corpus, uint64_t index) {
  constexpr size_t kAttemptsPerShape = 100;
  Draws sizes(derive_seed(derive_seed(corpus.seed, static_cast<uint64_t>(corpus.prior)), index));
  while (true) {
    const Shape shape = draw_shape(sizes, corpus, index);
    for (size_t attempt = 0; attempt < kAttemptsPerShape; ++attempt) {
      Draws draws(sizes.random().next());
      const std::optional<Draft> draft = draw_draft(draws, corpus, shape);
      if (!draft) continue;
      MetaTask task = to_task(*draft, shape, draws.random());
      if (has_enough_classes(task, shape, corpus.prior) && is_learnable(task, draws.random())) {
        return task;
      }
    }
  }
}

}  // namespace priorfit::meta
