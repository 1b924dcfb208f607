#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "search/tune/samplers.h"

namespace priorfit {
namespace {

class RandomSampler final : public Sampler {
 public:
  RandomSampler(const SearchSpace& space, uint64_t seed) : space_(&space), random_(seed) {}
  std::optional<Proposal> next() override { return Proposal{.point = space_->draw(random_)}; }

 private:
  const SearchSpace* space_;
  Random random_;
};

using Axes = std::vector<std::vector<double>>;

/// With up to `values` distinct ones of each range, its ends included.
Axes axes_of(const SearchSpace& space, size_t values) {
  Axes axes;
  for (const Dimension& dimension : space.dimensions()) {
    const size_t count = dimension.choices.empty() ? values : dimension.choices.size();
    std::vector<double>& axis = axes.emplace_back();
    for (size_t i = 0; i < count; ++i) {
      const double unit =
          static_cast<double>(i) / static_cast<double>(std::max<size_t>(count - 1, 1));
      if (axis.empty() || dimension.at(unit) != dimension.at(axis.back())) axis.push_back(unit);
    }
  }
  return axes;
}

double count_points(const Axes& axes) {
  double count = 1;
  for (const std::vector<double>& axis : axes) count *= static_cast<double>(axis.size());
  return count;
}

class GridSampler final : public Sampler {
 public:
  explicit GridSampler(Axes axes) : axes_(std::move(axes)) {}

  std::optional<Proposal> next() override {
    Proposal proposal;
    size_t rest = position_++;
    for (const std::vector<double>& axis : axes_) {
      proposal.point.push_back(axis[std::exchange(rest, rest / axis.size()) % axis.size()]);
    }
    return rest == 0 ? std::optional(proposal) : std::nullopt;
  }

 private:
  Axes axes_;
  size_t position_ = 0;
};

}  // namespace

std::unique_ptr<Sampler> random_sampler(const SearchSpace& space, uint64_t seed) {
  return std::make_unique<RandomSampler>(space, seed);
}

std::unique_ptr<Sampler> grid_sampler(const SearchSpace& space, std::optional<size_t> trials) {
  constexpr size_t kMostPoints = 10'000;
  constexpr size_t kMostValues = 200;
  const auto allowed = static_cast<double>(trials.value_or(kMostPoints));
  size_t values = trials ? 2 : 3;
  while (trials && values < kMostValues && count_points(axes_of(space, values + 1)) <= allowed) {
    ++values;
  }
  Axes axes = axes_of(space, values);
  if (count_points(axes) > allowed) {
    reject("the grid has {} points, over the {} trials allowed; narrow it with --search",
           count_points(axes), allowed);
  }
  return std::make_unique<GridSampler>(std::move(axes));
}

}  // namespace priorfit
