#include "learners/neural/network_trial.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "learners/neural/work.h"

namespace priorfit::nn {

NetworkTrial::NetworkTrial(NetworkConfig config, const TrainingData& data, Crew& crew,
                           uint64_t seed)
    : data_(&data), pool_(crew.pool), bag_(std::move(config), data, crew, seed) {
  data.room.require(bag_.bytes());
}

double NetworkTrial::closing_work() const {
  const NetworkConfig& config = bag_.config();
  return bag_.validation_work() +
         selection_work(*data_, config.keep_members, count_members(config.backbone));
}

Snapshot NetworkTrial::best() const {
  CheckpointPtr kept = bag_.best();
  if (const size_t members = bag_.config().keep_members; members > 0) {
    kept = std::make_shared<const Checkpoint>(kept->pruned(members, *data_, *pool_));
  }
  Snapshot snapshot{.member = kept->deploy(*data_),
                    .predictions = kept->predictions,
                    .rounds = static_cast<uint32_t>(kept->epochs)};
  if (bag_.dropped_members() > 0) {
    snapshot.warnings.push_back(fmt::format("dropped {} that diverged, over all folds",
                                            count_of(bag_.dropped_members(), "member")));
  }
  if (bag_.diverged()) {
    snapshot.warnings.push_back(
        fmt::format("diverged, and keeps its weights from epoch {}", kept->epochs));
  }
  return snapshot;
}

}  // namespace priorfit::nn
