#pragma once

#include <cstddef>
#include <utility>

#include "learners/neural/initial_weights.h"
#include "learners/neural/trainer.h"

namespace priorfit::test {

/// All that one network needs to train on every row of `table`, with no trial around it.
struct SingleNetwork {
  SingleNetwork(const Dataset& table, nn::NetworkConfig given, size_t threads = 1)
      : split{.folds = {{.training = row_range(0, table.rows())}}},
        pool(threads),
        crew{.pool = &pool},
        config(std::move(given)),
        data({.data = &table, .split = &split, .pool = &pool}, config.scaling),
        weights(nn::initial_weights(
            std::make_shared<const nn::Plan>(config.architecture(data.inputs, data.scores())),
            config, data, 0, 0)) {}

  const Rows& rows() const { return split.folds.front().training; }
  nn::Trainer trainer() { return {{.config = &config, .data = &data, .crew = &crew}, weights}; }

  Split split;
  ThreadPool pool;
  nn::Crew crew;
  nn::NetworkConfig config;
  nn::TrainingData data;
  nn::Weights weights;
};

}  // namespace priorfit::test
