#include "search/lineup.h"

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "base/text.h"
#include "learners/families.h"
#include "learners/shipped.h"

namespace priorfit {
namespace {

/// The size of PriorTune's bank of configs, and of its largest portfolio.
constexpr size_t kBankSize = 4000;
constexpr size_t kDefaultSize = 200;

Portfolio given_configs(const FitOptions& options, const Family& family) {
  if (!options.params.empty()) {
    if (!options.portfolio.empty()) reject("--param and --portfolio cannot be used together");
    return {{.family = std::string(family.name), .params = family.space().check(options.params)}};
  }
  Portfolio configs = options.portfolio;
  for (size_t i = 0; i < configs.size(); ++i) {
    try {
      configs[i].params = find_family(configs[i].family).space().check(configs[i].params);
    } catch (const InputError& error) {
      reject("config {} of the portfolio: {}", i + 1, error.what());
    }
  }
  return configs;
}

/// The family's shipped portfolio, and after it draws from beyond the pool that it came from.
Params built_in_config(const Family& family, size_t position) {
  const Portfolio& shipped = shipped_portfolio(family.name);
  if (position < shipped.size()) return shipped[position].params;
  return family.draw(shipped.empty() ? position : kBankSize + position);
}

double rows_of(const Dataset& data) { return static_cast<double>(data.training_rows); }

/// Trees find little in a table with more columns than rows; and the fewer the rows, the more a
/// smooth model gains.
double smoothness_of(const Dataset& data) {
  return std::min(
      4.0, std::max(500.0, 5 * static_cast<double>(data.features.columns())) / rows_of(data));
}

}  // namespace

const Family& named_family(const FitOptions& options) {
  if (options.model == "auto") return find_family("gbdt");
  return find_family(options.model == "text" ? "text-simple" : options.model);
}

std::vector<Lineup::Turn> Lineup::turns_for(const FitOptions& options) {
  const auto whole = [](const Dataset& /*data*/) { return 1.0; };
  if (options.model != "auto") return {{.family = &named_family(options), .share = whole}};
  constexpr double kMostKernelRows = 4000;
  return {
      {.family = &find_family("gbdt"), .share = whole},
      {.family = &find_family("tabm"), .share = whole},
      {.family = &find_family("linear"),
       .share = [](const Dataset& data) { return 0.08 + 0.2 * smoothness_of(data); }},
      {.family = &find_family("gbdt-prep"), .share = [](const Dataset& /*data*/) { return 0.7; }},
      {.family = &find_family("svm"),
       .share =
           [](const Dataset& data) {
             return rows_of(data) > kMostKernelRows ? 0 : 0.15 + 0.2 * smoothness_of(data);
           }},
      {.family = &find_family("forest"), .share = [](const Dataset& /*data*/) { return 0.15; }},
      {.family = &find_family("text-simple"),
       .share = [](const Dataset& data) { return data.texts.size() > 0 ? 0.7 : 0; }}};
}

Lineup::Lineup(const FitOptions& options)
    : turns_(turns_for(options)),
      given_(given_configs(options, named_family(options))),
      size_(given_.empty() ? std::min(kBankSize, turns_.front().family->bank_size) : given_.size()),
      exact_(options.k || !options.params.empty()) {
  if (options.k) {
    if (*options.k < 1 || *options.k > size_) {
      reject("--k is {}, but must be at least 1, and the portfolio has {}", *options.k,
             count_of(size_, "config"));
    }
    size_ = *options.k;
  } else if (given_.empty() && !options.time) {
    size_ = std::min(size_, kDefaultSize);
  }
}

Config Lineup::next(const Dataset& data) {
  ++taken_;
  if (!given_.empty()) return given_[taken_ - 1];
  const auto share_of = [&](const Turn& turn) {
    const bool has_input = data.features.columns() > 0 || turn.family->name.starts_with("text");
    return has_input && turn.position < turn.family->bank_size ? turn.share(data) : 0;
  };
  Turn& turn = *std::ranges::min_element(turns_, {}, [&](const Turn& other) {
    return share_of(other) > 0 ? other.work / share_of(other)
                               : std::numeric_limits<double>::infinity();
  });
  double total = 0;
  for (const Turn& other : turns_) total += share_of(other);
  share_ = share_of(turn) / total;
  Config config{.family = std::string(turn.family->name),
                .params = built_in_config(*turn.family, turn.position++)};
  turn.work += turn.family->estimate_work(config.params, data);
  return config;
}

}  // namespace priorfit
