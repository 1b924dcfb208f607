#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "base/matrix.h"
#include "model/binning.h"
#include "model/forest.h"
#include "model/generation.h"
#include "model/kernel_machine.h"
#include "model/linear.h"
#include "model/neural/network.h"
#include "model/scaling.h"
#include "model/text/projection.h"
#include "model/text/vocabulary.h"
#include "table/texts.h"

namespace priorfit {

/// The stage that averages its inputs' predictions.
struct Blend {
  std::vector<double> weights;
};

struct Stage;
using StagePtr = std::shared_ptr<const Stage>;

/// A fitted step, and the stages that feed it. A stage with no inputs reads the features, or if it
/// is an analyzer, a text.
struct Stage {
  std::variant<Generation, Binning, Scaling, Forest, nn::Network, Linear, KernelMachine, Blend,
               Calibration, Analyzer, Vocabulary, Projection>
      operation;
  std::vector<StagePtr> inputs;
};

template <typename Operation>
StagePtr make_stage(Operation operation, std::vector<StagePtr> inputs = {}) {
  return std::make_shared<const Stage>(std::move(operation), std::move(inputs));
}

/// The weighted average of `members`, or the only one.
StagePtr blend_stages(std::vector<StagePtr> members, std::vector<double> weights);
StagePtr average_stages(std::vector<StagePtr> members);

/// The stages behind one output, in an order in which each runs once, after its inputs.
class Graph {
 public:
  struct Step {
    StagePtr stage;
    std::vector<size_t> inputs;  ///< Earlier steps.
  };

  /// One thread's memory for `run`.
  struct Scratch {
    struct Output {
      Matrix numbers;
      BinColumns bins;
      Ragged<Term> terms;
      SparseRows sparse;
      size_t width = 0;  ///< Of those.
    };
    std::vector<Output> outputs;
    Forest::Scratch forest;
    std::vector<float> similarities;
    Matrix scores;
    nn::Network::Scratch network;
    Analyzer::Scratch analyzer;
  };

  explicit Graph(const StagePtr& output);

  std::span<const Step> steps() const { return steps_; }
  /// The predictions, which live in `scratch`.
  const Matrix& run(MatrixView features, Scratch& scratch, TextView texts = {}) const;

 private:
  size_t add(const StagePtr& stage);

  std::vector<Step> steps_;
};

}  // namespace priorfit
