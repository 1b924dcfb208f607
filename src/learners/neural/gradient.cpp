#include "learners/neural/gradient.h"

#include <span>
#include <utility>

namespace priorfit::nn {
namespace {

using Core = Step::Core;

/// With one member, one product gives a matrix its whole gradient, which then needs no clearing.
bool is_written_once(const Plan& plan) { return plan.members == 1; }

/// Where gradients add up. Shards write to different members' own weights, so only the shared ones
/// need an array for each.
struct Sums {
  const void* shared;
  const void* own;
};

/// Passes gradients back through what a worker's tapes recorded.
class Backward {
 public:
  Backward(const Pass& pass, const Sums& sums, Worker& worker)
      : pass_(&pass), sums_(sums), worker_(&worker), device_(worker.device.get()) {}

  /// Returns the gradient of the steps' input, or nothing if no weights need it. If `total` is
  /// there, it is added to that.
  Tensor through(std::span<const Step> steps, const Tape& tape, Members tile, Tensor gradient,
                 const Tensor& total = {}) {
    for (size_t i = steps.size(); i-- > 0;) {
      gradient = through(steps[i], tape.entries[i], tile, gradient, i == 0 ? total : Tensor());
      if (!steps[i].trained_before) return {};
    }
    return gradient;
  }

  void through_trunk(Members tile, Tensor gradient, const Tensor& of_inputs) {
    const Plan& plan = *pass_->plan;
    const Tape& tape = worker_->tapes.trunk;
    if (gradient) gradient = through(plan.trunk, tape, tile, gradient);
    if (!gradient) return;
    if (of_inputs) {
      device_->combine({.x = of_inputs, .y_factor = 1, .y = gradient, .out = of_inputs});
    }
    device_->embed_gradient(
        {.forward = tape.embed, .out_gradient = gradient, .sums = plan.embedding_in(sums_.shared)});
  }

 private:
  Tensor sum_for(SlotId id, Members tile) const {
    const bool own = id && pass_->plan->slots[*id].per_member;
    return pass_->plan->view(id, own ? sums_.own : sums_.shared, tile);
  }

  Tensor through(const Step& step, const Tape::Entry& entry, Members tile, const Tensor& gradient,
                 const Tensor& total) {
    const Precision precision =
        step.core == Core::kProduct ? pass_->precision : Precision::kFloat32;
    const Tensor inner =
        total ? total : worker_->hold(worker_->outgoing, gradient.shape(precision));
    device_->pointwise_gradient({.forward = entry.pointwise,
                                 .out_gradient = gradient,
                                 .scale_sum = sum_for(step.scale, tile),
                                 .bias_sum = sum_for(step.bias, tile),
                                 .next_scale_sum = sum_for(step.next_scale, tile),
                                 .in_gradient = inner,
                                 .accumulate = static_cast<bool>(total)});
    if (step.core == Core::kProduct) return through_product(step, entry.product, tile, inner);
    if (step.core != Core::kNone) device_->normalize_gradient(entry.normalize, inner);
    std::swap(worker_->incoming, worker_->outgoing);
    return inner;
  }

  Tensor through_product(const Step& step, const Product& forward, Members tile,
                         const Tensor& gradient) {
    const bool shared = forward.b.members == 1;
    const Tensor operand = shared ? gradient.stacked() : gradient;
    device_->multiply({.a = forward.a,
                       .b = operand,
                       .out = sum_for(step.core_weights, tile),
                       .transpose_a = true,
                       .accumulate = !is_written_once(*pass_->plan)});
    if (!step.trained_before) return {};
    const Tensor passed = worker_->hold(
        worker_->incoming,
        {.members = gradient.members, .rows = gradient.rows, .columns = forward.a.columns});
    device_->multiply({.a = operand,
                       .b = forward.b,
                       .out = shared ? passed.stacked() : passed,
                       .transpose_b = true});
    return passed;
  }

  const Pass* pass_;
  Sums sums_;
  Worker* worker_;
  Device* device_;
};

/// The trunk's output when all members read the same, and the sum of their gradients for it.
struct SharedInput {
  Tensor values;
  Tensor gradient;
};

/// Takes each tile forward and straight back, while its activations are in the cache.
void add_members(const GradientRequest& request, Members members, const SharedInput& shared,
                 const Sums& sums, Worker& worker) {
  const Pass& pass = request.pass;
  Device& device = *worker.device;
  Backward backward(pass, sums, worker);
  for_each_tile(members, request.batch.size, [&](Members tile) {
    const Batch batch = request.batch.slice(tile);
    const Tensor input =
        shared.values ? shared.values : run_trunk(device, pass, batch, tile, worker.tapes.trunk);
    const Tensor scores = run_branch(device, pass, input, tile, worker.tapes.branch);
    const Tensor of_scores = worker.hold(worker.incoming, scores.shape());
    device.loss_gradient({.scores = scores,
                          .batch = batch,
                          .targets = request.supervision.targets,
                          .weights = request.supervision.weights,
                          .link = request.supervision.link,
                          .factor = 1 / static_cast<float>(batch.size * pass.plan->members),
                          .out = of_scores});
    const Tensor of_input =
        backward.through(pass.plan->branch, worker.tapes.branch, tile, of_scores, shared.gradient);
    if (!shared.values) backward.through_trunk(tile, of_input, request.input_gradient);
  });
}

void add_into(Device& device, const Tensor& part, const Tensor& sum) {
  if (sum) device.combine({.x = sum, .y_factor = 1, .y = part, .out = sum});
}

}  // namespace

Tensor compute_gradient(const GradientRequest& request, Worker& leader, Crew& crew) {
  const Plan& plan = *request.pass.plan;
  Device& device = *leader.device;
  const Tensor gradient = leader.hold(leader.gradient, {.columns = plan.trained_size});
  for (const Slot& slot : plan.slots) {
    const bool overwritten = slot.role == Slot::Role::kMatrix && is_written_once(plan);
    if (slot.trained() && !overwritten) device.zero(slot.in(gradient.data));
  }
  const Tensor shared_weights{.data = gradient.data, .columns = plan.shared_size};
  const Tensor input = request.batch.members < plan.members
                           ? run_trunk(device, request.pass, request.batch, {}, leader.tapes.trunk)
                           : Tensor();
  const size_t shards = std::min(request.shards, plan.members);
  std::vector<Worker::ShardSums>& sums = leader.shards;
  if (sums.size() < shards) sums.resize(shards);
  for (size_t i = 0; i < shards; ++i) {
    sums[i].weights = i == 0 ? shared_weights : leader.hold(sums[i].weight_storage, shared_weights);
    sums[i].input = input && plan.branch.front().trained_before
                        ? leader.hold(sums[i].input_storage, input)
                        : Tensor();
  }
  crew.pool->for_each(shards, [&](size_t i) {
    const auto borrowed = i == 0 ? nullptr : crew.workers.borrow();
    Worker& worker = i == 0 ? leader : *borrowed;
    if (i > 0) worker.device->zero(sums[i].weights);
    if (sums[i].input) worker.device->zero(sums[i].input);
    const size_t first = i * plan.members / shards;
    add_members(request, {.first = first, .count = (i + 1) * plan.members / shards - first},
                {.values = input, .gradient = sums[i].input},
                {.shared = sums[i].weights.data, .own = gradient.data}, worker);
  });
  for (size_t i = 1; i < shards; ++i) {
    add_into(device, sums[i].weights, sums[0].weights);
    add_into(device, sums[i].input, sums[0].input);
  }
  Backward(request.pass, {.shared = gradient.data, .own = gradient.data}, leader)
      .through_trunk({}, sums[0].input, request.input_gradient);
  return gradient;
}

}  // namespace priorfit::nn
