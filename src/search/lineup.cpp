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
    : family_(options.model == "auto" ? &all_families().front() : &find_family(options.model)),
      given_(given_configs(options, *family_)),
      size_(given_.empty() ? kBankSize : given_.size()),
      exact_(options.k || !options.params.empty()) {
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

Config Lineup::operator[](size_t position) const {
  if (!given_.empty()) return given_[position];
  return {.family = std::string(family_->name), .params = family_->portfolio(position)};
}

}  // namespace priorfit
