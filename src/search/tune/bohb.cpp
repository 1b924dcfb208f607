#include <algorithm>

#include <ranges>
#include <set>
#include <utility>

#include "search/tune/parzen.h"
#include "search/tune/samplers.h"

namespace priorfit {
namespace {

constexpr size_t kReduction = 3;

size_t reduction_over(size_t rungs) {
  return rungs == 0 ? 1 : kReduction * reduction_over(rungs - 1);
}

/// Successive halving in brackets, whose new configs come from densities of the results so far.
class Bohb final : public Sampler {
 public:
  Bohb(const SearchSpace& space, size_t levels, CostOf cost, uint64_t seed)
      : space_(&space),
        cost_(std::move(cost)),
        random_(seed),
        ranked_(levels),
        level_(levels - 1) {}

  std::optional<Proposal> next() override {
    if (fresh_ == 0 && promoted_.empty()) begin_rung();
    Proposal proposal{.fidelity =
                          1 / static_cast<double>(reduction_over(ranked_.size() - 1 - level_))};
    if (fresh_ > 0) {
      --fresh_;
      proposal.point = propose();
    } else {
      proposal.point = std::move(promoted_.front().point);
      promoted_.erase(promoted_.begin());
    }
    return proposal;
  }

  void tell(const Proposal& proposal, double loss) override {
    insert_ranked(ranked_[level_], {.point = proposal.point, .loss = loss});
    insert_ranked(rung_, {.point = proposal.point, .loss = loss});
  }

 private:
  void begin_rung() {
    const size_t levels = ranked_.size();
    promoted_ = std::exchange(rung_, {});
    if (++level_ < levels) {
      promoted_.resize(std::max<size_t>(promoted_.size() / kReduction, 1));
      return;
    }
    promoted_.clear();
    level_ = brackets_++ % levels;
    const size_t promotions = levels - 1 - level_;
    fresh_ = levels / (promotions + 1) * reduction_over(promotions);
  }

  /// The published densities see one fidelity, and only once it has many results. These see every
  /// config, ranked by how far it came and then by its loss there.
  Point propose() {
    constexpr double kRandomShare = 0.1;
    if (random_.uniform() < kRandomShare) return space_->draw(random_);
    std::vector<Observed> all;
    std::set<Point> seen;
    for (const Observed& result : ranked_ | std::views::reverse | std::views::join) {
      if (seen.insert(result.point).second) all.push_back(result);
    }
    return propose_from(all, *space_, random_, cost_);
  }

  const SearchSpace* space_;
  CostOf cost_;
  Random random_;
  std::vector<std::vector<Observed>> ranked_;  ///< By level, the lowest fidelity first.
  size_t level_;
  size_t brackets_ = 0;
  size_t fresh_ = 0;                ///< New configs that this rung has yet to start.
  std::vector<Observed> promoted_;  ///< Or those of the rung before.
  std::vector<Observed> rung_;
};

}  // namespace

std::unique_ptr<Sampler> bohb_sampler(const SearchSpace& space, size_t levels, CostOf cost,
                                      uint64_t seed) {
  return std::make_unique<Bohb>(space, levels, std::move(cost), seed);
}

}  // namespace priorfit
