#include "model/neural/forward.h"

#include "base/random.h"

namespace priorfit::nn {
namespace {

using Core = Step::Core;

Tensor run_core(ForwardOperations& device, const Pass& pass, const Step& step, const Tensor& x,
                Members tile, Tape::Entry& entry) {
  if (step.core == Core::kNone) return x;
  const Tensor z =
      entry.core.hold(device, {.members = x.members, .rows = x.rows, .columns = step.width});
  if (step.core == Core::kProduct) {
    const Tensor matrix = pass.plan->view(step.core_weights, pass.operands, tile, pass.precision);
    const bool shared = matrix.members == 1;
    entry.product = {.a = shared ? x.stacked() : x, .b = matrix, .out = shared ? z.stacked() : z};
    device.multiply(entry.product);
  } else {
    const size_t spreads = step.core == Core::kBatchNorm ? x.columns : x.rows;
    entry.normalize = {
        .in = x,
        .statistics = pass.plan->view(step.core_weights, pass.weights, tile),
        .training = pass.training,
        .out = z,
        .inverse_spread = entry.spread.hold(device, {.members = x.members, .columns = spreads})};
    device.normalize(entry.normalize);
  }
  return z;
}

Tensor run_steps(ForwardOperations& device, const Pass& pass, std::span<const Step> steps, Tensor x,
                 Members tile, uint64_t seed, Tape& tape) {
  if (tape.entries.size() < steps.size()) tape.entries.resize(steps.size());
  const auto weights = [&](SlotId id) { return pass.plan->view(id, pass.weights, tile); };
  for (size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    Tape::Entry& entry = tape.entries[i];
    const bool feeds_product = i + 1 < steps.size() && steps[i + 1].core == Core::kProduct;
    const Tensor shape{.members = tile.count,
                       .rows = x.rows,
                       .columns = step.width,
                       .precision = feeds_product ? pass.precision : Precision::kFloat32};
    entry.pointwise = {.in = run_core(device, pass, step, x, tile, entry),
                       .scale = weights(step.scale),
                       .bias = weights(step.bias),
                       .activation = step.activation,
                       .dropout = pass.training ? step.dropout : 0,
                       .seed = derive_seed(seed, i),
                       .first_member = tile.first,
                       .next_scale = weights(step.next_scale),
                       .out = entry.out.hold(device, shape)};
    device.pointwise(entry.pointwise);
    x = entry.pointwise.out;
  }
  return x;
}

}  // namespace

Tensor run_trunk(ForwardOperations& device, const Pass& pass, const Batch& batch, Members tile,
                 Tape& tape) {
  const Plan& plan = *pass.plan;
  const Tensor shape{.members = batch.members, .rows = batch.size, .columns = plan.embedded_width};
  tape.embed = {.architecture = &plan.architecture,
                .weights = plan.embedding_in(pass.weights),
                .batch = batch,
                .out = tape.embedded.hold(device, shape)};
  device.embed(tape.embed);
  return run_steps(device, pass, plan.trunk, tape.embed.out, tile, derive_seed(pass.seed, 0), tape);
}

Tensor run_branch(ForwardOperations& device, const Pass& pass, const Tensor& input, Members tile,
                  Tape& tape) {
  return run_steps(device, pass, pass.plan->branch, input, tile, derive_seed(pass.seed, 1), tape);
}

void run_members(ForwardOperations& device, const Pass& pass, const Batch& batch, Tapes& tapes,
                 const std::function<void(Members, const Tensor&)>& sink) {
  const Tensor input = run_trunk(device, pass, batch, {}, tapes.trunk);
  for_each_tile({.count = pass.plan->members}, batch.size, [&](Members tile) {
    sink(tile, run_branch(device, pass, input, tile, tapes.branch));
  });
}

}  // namespace priorfit::nn
