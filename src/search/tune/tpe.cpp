#include <algorithm>
#include <cmath>

#include "base/simd.h"
#include "search/tune/parzen.h"
#include "search/tune/samplers.h"

namespace priorfit {
namespace {

class Tpe final : public Sampler {
 public:
  Tpe(const SearchSpace& space, uint64_t seed) : space_(&space), random_(seed) {}

  std::optional<Proposal> next() override {
    constexpr size_t kRandomTrials = 8;
    constexpr size_t kMostGood = 25;
    constexpr size_t kCandidates = 32;
    if (ranked_.size() < kRandomTrials) return Proposal{.point = space_->draw(random_)};
    const size_t count = std::min(divide_up(15 * ranked_.size(), 100), kMostGood);
    Parzen good = density_of(std::span(ranked_).first(count));
    // The better a trial, the more it attracts.
    for (size_t rank = 0; rank < count; ++rank) {
      good.weights[rank] = 2 * static_cast<double>(count - rank) / static_cast<double>(count + 1);
    }
    return Proposal{.point = most_promising(good, density_of(std::span(ranked_).subspan(count)),
                                            kCandidates, 1, random_)};
  }

  void tell(const Proposal& proposal, double loss) override {
    insert_ranked(ranked_, {.point = proposal.point, .loss = loss});
  }

 private:
  Parzen density_of(std::span<const Observed> centres) const {
    const auto dimensions = static_cast<double>(space_->dimensions().size());
    const double narrowing = std::pow(static_cast<double>(ranked_.size()), -1 / (dimensions + 2));
    Parzen density{
        .space = space_, .centres = centres, .weights = std::vector<double>(centres.size() + 1, 1)};
    for (const Dimension& dimension : space_->dimensions()) {
      density.bandwidths.push_back(narrowing * (dimension.choices.empty() ? 0.25 : 0.35));
    }
    return density;
  }

  const SearchSpace* space_;
  Random random_;
  std::vector<Observed> ranked_;
};

}  // namespace

std::unique_ptr<Sampler> tpe_sampler(const SearchSpace& space, uint64_t seed) {
  return std::make_unique<Tpe>(space, seed);
}

}  // namespace priorfit
