#include "search/lineup.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "learners/families.h"

namespace priorfit {
namespace {

/// The size of PriorTune's bank of configs, and of its largest portfolio.
constexpr size_t kBankSize = 4000;
constexpr size_t kDefaultSize = 200;

/// Trees come first, so that bare hyperparameters are theirs, and so is a model made in no time.
std::vector<const Family*> families_for(const std::string& model) {
  if (model != "auto") return {&find_family(model)};
  return {&find_family("gbdt"), &find_family("tabm")};
}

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

}  // namespace

Lineup::Lineup(const FitOptions& options)
    : given_(given_configs(options, *families_for(options.model).front())),
      size_(given_.empty() ? kBankSize : given_.size()),
      exact_(options.k || !options.params.empty()) {
  for (const Family* family : families_for(options.model)) turns_.push_back({.family = family});
  if (options.k) {
    if (*options.k < 1 || *options.k > size_) {
      reject("--k is {}, but must be at least 1, and the portfolio has {}", *options.k,
             count_of(size_, "config"));
    }
    size_ = *options.k;
  } else if (given_.empty() && !options.time) {
    size_ = kDefaultSize;
  }
}

Config Lineup::next(const Dataset& data) {
  if (!given_.empty()) return given_[position_++];
  Turn& turn = *std::ranges::min_element(turns_, {}, &Turn::work);
  Config config{.family = std::string(turn.family->name),
                .params = turn.family->portfolio(turn.position++)};
  turn.work += turn.family->estimate_work(config.params, data);
  return config;
}

}  // namespace priorfit
