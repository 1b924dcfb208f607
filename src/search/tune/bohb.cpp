#include <algorithm>
#include <cmath>
#include <ranges>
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
  Bohb(const SearchSpace& space, size_t levels, uint64_t seed)
      : space_(&space), random_(seed), ranked_(levels), level_(levels - 1) {}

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

  /// By Scott's rule.
  Parzen density_of(std::span<const Observed> centres) const {
    constexpr double kLeastBandwidth = 1e-3;
    const auto count = static_cast<double>(centres.size());
    const std::vector<Dimension>& dimensions = space_->dimensions();
    Parzen density{
        .space = space_, .centres = centres, .weights = std::vector<double>(centres.size(), 1)};
    density.weights.push_back(0);
    for (size_t j = 0; j < dimensions.size(); ++j) {
      double sum = 0;
      double squares = 0;
      for (const Observed& centre : centres) {
        const double value = dimensions[j].choices.empty()
                                 ? centre.point[j]
                                 : static_cast<double>(dimensions[j].choice_at(centre.point[j]));
        sum += value / count;
        squares += value * value / count;
      }
      const double spread = std::sqrt(std::max(0.0, squares - sum * sum));
      density.bandwidths.push_back(std::max(
          kLeastBandwidth,
          1.06 * spread * std::pow(count, -1 / static_cast<double>(dimensions.size() + 4))));
    }
    return density;
  }

  Point propose() {
    constexpr size_t kCandidates = 64;
    constexpr double kWidening = 3;
    const size_t least = space_->dimensions().size() + 1;
    if (random_.below(3) == 0) return space_->draw(random_);
    for (const std::span<const Observed> results : ranked_ | std::views::reverse) {
      if (results.size() < 2 * least) continue;
      const size_t good = std::max(least, 15 * results.size() / 100);
      return most_promising(density_of(results.first(good)), density_of(results.subspan(good)),
                            kCandidates, kWidening, random_);
    }
    return space_->draw(random_);
  }

  const SearchSpace* space_;
  Random random_;
  std::vector<std::vector<Observed>> ranked_;  ///< By level, the lowest fidelity first.
  size_t level_;
  size_t brackets_ = 0;
  size_t fresh_ = 0;                ///< New configs that this rung has yet to start.
  std::vector<Observed> promoted_;  ///< Or those of the rung before.
  std::vector<Observed> rung_;
};

}  // namespace

std::unique_ptr<Sampler> bohb_sampler(const SearchSpace& space, size_t levels, uint64_t seed) {
  return std::make_unique<Bohb>(space, levels, seed);
}

}  // namespace priorfit
