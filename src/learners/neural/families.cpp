#include "learners/neural/families.h"

#include <functional>
#include <map>
#include <memory>
#include <utility>

#include "learners/neural/banks.h"
#include "learners/neural/network_trial.h"
#include "learners/neural/pack_trial.h"
#include "learners/neural/spaces.h"
#include "learners/neural/work.h"

namespace priorfit::nn {
namespace {

/// What a family's trials share: scaled rows, and workers.
class NeuralLearner : public Learner {
 protected:
  explicit NeuralLearner(const Problem& problem) : problem_(problem), crew_{.pool = problem.pool} {}

  const TrainingData& data_for(const NetworkConfig& config) {
    return data_.try_emplace(config.scaling, problem_, config.scaling).first->second;
  }
  Crew& crew() { return crew_; }

 private:
  Problem problem_;
  Crew crew_;
  std::map<ScalingMethod, TrainingData> data_;
};

template <NetworkConfig (*kRead)(const Params&)>
class NetworkLearner final : public NeuralLearner {
 public:
  explicit NetworkLearner(const Problem& problem) : NeuralLearner(problem) {}

  std::unique_ptr<Trial> start(const Params& params, uint64_t seed) override {
    const NetworkConfig config = kRead(params);
    return std::make_unique<NetworkTrial>(config, data_for(config), crew(), seed);
  }

  static double estimate_work(const Params& params, const Dataset& data) {
    return fit_work(kRead(params), data);
  }
};

class PackLearner final : public NeuralLearner {
 public:
  explicit PackLearner(const Problem& problem) : NeuralLearner(problem) {}

  std::unique_ptr<Trial> start(const Params& params, uint64_t seed) override {
    const PackConfig config = read_tabpack(params, derive_seed(seed, 0));
    return std::make_unique<PackTrial>(config, data_for(config.members.front()), crew(),
                                       derive_seed(seed, 1));
  }

  static double estimate_work(const Params& params, const Dataset& data) {
    double work = 0;
    for (const NetworkConfig& member : read_tabpack(params, 0).members) {
      work += fit_work(member, data);
    }
    return work;
  }
};

template <typename Kind>
Family family_of(std::string_view name, const Space& (*space)(), Params (*draw)(size_t)) {
  return {.name = name,
          .space = space,
          .draw = draw,
          .estimate_work = Kind::estimate_work,
          .hasten = hasten_network,
          .make_learner = make_learner<Kind>,
          .shorten = shorten_network};
}

}  // namespace

Family tabm_family() { return family_of<NetworkLearner<read_tabm>>("tabm", tabm_space, draw_tabm); }

Family mlp_family() { return family_of<NetworkLearner<read_mlp>>("mlp", mlp_space, draw_mlp); }

Family tabpack_family() { return family_of<PackLearner>("tabpack", tabpack_space, draw_tabpack); }

}  // namespace priorfit::nn
