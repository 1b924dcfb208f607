#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "search/tune/parzen.h"

namespace priorfit {

struct Proposal {
  Point point;
  double fidelity = 1;
};

/// Proposes trials one at a time. Its proposals follow from its seed and the losses alone, so a
/// search resumes by running again on stored losses. The space must outlive it.
class Sampler {
 public:
  virtual ~Sampler() = default;
  /// Nothing once it has no more.
  virtual std::optional<Proposal> next() = 0;
  /// Takes the loss of the last proposal or, before the first, of any trial at full fidelity.
  virtual void tell(const Proposal& /*proposal*/, double /*loss*/) {}
};

std::unique_ptr<Sampler> random_sampler(const SearchSpace& space, uint64_t seed);
/// Every choice, and as many values of each range as `trials` allows: two at least, three by
/// default.
std::unique_ptr<Sampler> grid_sampler(const SearchSpace& space, std::optional<size_t> trials);
/// The tree-structured Parzen estimator (Bergstra et al. 2011), with joint kernels.
std::unique_ptr<Sampler> tpe_sampler(const SearchSpace& space, uint64_t seed);
/// BOHB (Falkner et al. 2018), with `levels` fidelities, each a third of the next. It proposes
/// as TPE does, but per unit of `cost` if that is given.
std::unique_ptr<Sampler> bohb_sampler(const SearchSpace& space, size_t levels, CostOf cost,
                                      uint64_t seed);

}  // namespace priorfit
