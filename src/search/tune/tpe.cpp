#include "search/tune/parzen.h"
#include "search/tune/samplers.h"

namespace priorfit {
namespace {

class Tpe final : public Sampler {
 public:
  Tpe(const SearchSpace& space, uint64_t seed) : space_(&space), random_(seed) {}

  std::optional<Proposal> next() override {
    return Proposal{.point = propose_from(ranked_, *space_, random_)};
  }

  void tell(const Proposal& proposal, double loss) override {
    insert_ranked(ranked_, {.point = proposal.point, .loss = loss});
  }

 private:
  const SearchSpace* space_;
  Random random_;
  std::vector<Observed> ranked_;
};

}  // namespace

std::unique_ptr<Sampler> tpe_sampler(const SearchSpace& space, uint64_t seed) {
  return std::make_unique<Tpe>(space, seed);
}

}  // namespace priorfit
