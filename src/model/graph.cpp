#include "model/graph.h"

#include <algorithm>
#include <utility>

namespace priorfit {
namespace {

/// Runs one step of each kind.
struct StepRunner {
  MatrixView features;
  TextView texts;
  std::span<const size_t> inputs;
  Graph::Scratch* scratch;
  Graph::Scratch::Output* output;

  const Graph::Scratch::Output& input(size_t index) const {
    return scratch->outputs[inputs[index]];
  }

  MatrixView numbers() const { return inputs.empty() ? features : input(0).numbers.view(); }

  void operator()(const Binning& binning) const { binning.apply(numbers(), output->bins); }
  void operator()(const Scaling& scaling) const { scaling.apply(numbers(), output->numbers); }
  void operator()(const nn::Network& network) const {
    network.predict(numbers(), scratch->network, output->numbers);
  }
  void operator()(const Forest& forest) const {
    forest.predict({.bins = &input(0).bins, .features = features}, scratch->forest,
                   output->numbers);
  }
  void operator()(const Generation& generation) const {
    generation.apply(numbers(), output->numbers);
  }
  void operator()(const Linear& linear) const {
    linear.score(numbers(), scratch->scores);
    linear.readout.apply(features.rows, scratch->scores, output->numbers);
  }
  void operator()(const KernelMachine& machine) const {
    machine.score(numbers(), scratch->similarities, scratch->scores);
    machine.readout.apply(features.rows, scratch->scores, output->numbers);
  }
  void operator()(const Calibration& calibration) const {
    calibration.apply(numbers(), output->numbers);
  }
  void operator()(const Analyzer& analyzer) const {
    output->terms.clear();
    for (size_t row = 0; row < texts.rows; ++row) {
      analyzer.count(texts(row, analyzer.column), scratch->analyzer, output->terms);
    }
  }
  void operator()(const Vocabulary& vocabulary) const {
    vocabulary.apply(input(0).terms, output->sparse);
    output->width = vocabulary.idf.size();
  }
  void operator()(const Projection& projection) const {
    scratch->scores.reset(features.rows, projection.readout.scores());
    for (size_t i = 0, first_term = 0; i < inputs.size(); first_term += input(i++).width) {
      projection.add_scores(input(i).sparse, first_term, scratch->scores);
    }
    projection.finish(scratch->scores, output->numbers);
  }
  void operator()(const Blend& blend) const {
    output->numbers.reset(features.rows, input(0).numbers.columns());
    for (size_t member = 0; member < inputs.size(); ++member) {
      output->numbers.add(input(member).numbers, blend.weights[member]);
    }
  }
};

}  // namespace

StagePtr blend_stages(std::vector<StagePtr> members, std::vector<double> weights) {
  if (members.size() == 1) return members.front();
  return make_stage(Blend{.weights = std::move(weights)}, std::move(members));
}

StagePtr average_stages(std::vector<StagePtr> members) {
  std::vector<double> shares(members.size(), 1 / static_cast<double>(members.size()));
  return blend_stages(std::move(members), std::move(shares));
}

Graph::Graph(const StagePtr& output) { add(output); }

size_t Graph::add(const StagePtr& stage) {
  const auto known = std::ranges::find(steps_, stage, &Step::stage);
  if (known != steps_.end()) return static_cast<size_t>(known - steps_.begin());
  Step step{.stage = stage};
  for (const StagePtr& input : stage->inputs) step.inputs.push_back(add(input));
  steps_.push_back(std::move(step));
  return steps_.size() - 1;
}

const Matrix& Graph::run(MatrixView features, Scratch& scratch, TextView texts) const {
  if (scratch.outputs.size() < steps_.size()) scratch.outputs.resize(steps_.size());
  for (size_t i = 0; i < steps_.size(); ++i) {
    const StepRunner runner{.features = features,
                            .texts = texts,
                            .inputs = steps_[i].inputs,
                            .scratch = &scratch,
                            .output = &scratch.outputs[i]};
    std::visit(runner, steps_[i].stage->operation);
  }
  return scratch.outputs[steps_.size() - 1].numbers;
}

}  // namespace priorfit
