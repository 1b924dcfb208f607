#include "meta/select/best_rule.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

namespace priorfit::meta {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// One task's losses in one world, or on the original split.
class TaskLosses {
 public:
  TaskLosses(const Losses& losses, size_t task, std::optional<size_t> world)
      : validation_(losses.validation.subspan(task * losses.configs, losses.configs)),
        test_(losses.test.subspan(task * losses.configs, losses.configs)),
        worlds_(world ? losses.deltas.size() / losses.test.size() : 0),
        deltas_(losses.deltas.subspan(
            worlds_ == 0 ? 0 : task * losses.configs * worlds_ + world.value_or(0))) {}

  /// Infinite if the fit failed.
  double validation(size_t config) const {
    const double loss = validation_[config] + (worlds_ == 0 ? 0 : deltas_[config * worlds_]);
    return std::isfinite(loss + test_[config]) ? loss : kInfinity;
  }
  double test(size_t config) const { return test_[config]; }

  double deployed(std::span<const uint32_t> subset) const {
    std::pair<double, uint32_t> best{kInfinity, 0};
    for (const uint32_t config : subset) best = std::min(best, {validation(config), config});
    if (best.first < kInfinity) return test_[best.second];
    double worst = -kInfinity;
    for (const double loss : test_) worst = std::isfinite(loss) ? std::max(worst, loss) : worst;
    return worst;
  }

 private:
  std::span<const double> validation_;
  std::span<const double> test_;
  size_t worlds_;
  std::span<const float> deltas_;
};

/// Bits that sort as the numbers do.
uint64_t sort_key(double value) {
  const auto bits = std::bit_cast<uint64_t>(value + 0.0);
  return value < 0 ? ~bits : bits | (uint64_t{1} << 63U);
}

/// One task in one match. Only configs that validate better than the selection's best can change
/// its credit, so they are kept in that order, and the list is cut as the selection grows.
class Contest {
 public:
  Contest() = default;

  Contest(const TaskLosses& losses, size_t configs, const Match& match) {
    std::vector<double> references;
    references.reserve(match.references.size());
    for (const Subset& subset : match.references) references.push_back(losses.deployed(subset));
    credit_ = credit_of(losses.deployed({}), references);
    std::vector<hwy::uint128_t> order;
    order.reserve(configs);
    for (size_t config = 0; config < configs; ++config) {
      const double loss = losses.validation(config);
      if (loss < kInfinity) order.push_back({.lo = config, .hi = sort_key(loss)});
    }
    hwy::VQSort(order.data(), order.size(), hwy::SortAscending());
    challengers_.reserve(order.size());
    for (const hwy::uint128_t& ranked : order) {
      challengers_.push_back(
          {.config = static_cast<uint16_t>(ranked.lo),
           .credit = static_cast<uint16_t>(credit_of(losses.test(ranked.lo), references))});
    }
  }

  void add_gains(std::span<int64_t> gains) const {
    for (const Challenger& challenger : challengers_) {
      gains[challenger.config] += challenger.credit - credit_;
    }
  }

  void add(uint32_t config) {
    const auto found = std::ranges::find(challengers_, config, &Challenger::config);
    if (found == challengers_.end()) return;
    credit_ = found->credit;
    challengers_.erase(found, challengers_.end());
  }

 private:
  struct Challenger {
    uint16_t config;
    uint16_t credit;
  };

  std::vector<Challenger> challengers_;
  int64_t credit_ = 0;
};

class BestRuleObjective final : public Objective {
 public:
  BestRuleObjective(const Losses& losses, std::span<const Match> matches, ThreadPool& pool)
      : configs_(losses.configs), contests_(losses.tasks * matches.size()) {
    pool.for_chunks(contests_.size(), matches.size(), [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const Match& match = matches[i - begin];
        contests_[i] = {TaskLosses(losses, i / matches.size(), match.world), configs_, match};
      }
    });
  }

  std::vector<int64_t> gains() override {
    std::vector<int64_t> total(configs_);
    for (const Contest& contest : contests_) contest.add_gains(total);
    return total;
  }

  void add(uint32_t config) override {
    for (Contest& contest : contests_) contest.add(config);
  }

 private:
  size_t configs_;
  std::vector<Contest> contests_;
};

}  // namespace

double deployed_loss(const Losses& losses, size_t task, std::span<const uint32_t> subset) {
  return TaskLosses(losses, task, std::nullopt).deployed(subset);
}

std::unique_ptr<Objective> best_rule_objective(const Losses& losses, std::span<const Match> matches,
                                               ThreadPool& pool) {
  return std::make_unique<BestRuleObjective>(losses, matches, pool);
}

}  // namespace priorfit::meta
