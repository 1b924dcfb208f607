#include "learners/neural/gradient.h"

#include <cmath>

#include "learners/neural/spaces.h"
#include "support/single_network.h"
#include "support/support.h"

namespace priorfit::nn {
namespace {

using test::SingleNetwork;

/// A network with random weights throughout, on a batch of weighted rows.
class Probe {
 public:
  Probe(const Params& params, Task task)
      : table_(test::dataset_of(test::random_table({.task = task, .rows = 200, .numbers = 3}))),
        network_(table_, read_tabm(params)) {
    Random random(1);
    std::vector<float> values = network_.weights.compact();
    auto value = values.begin();
    for (const Slot& slot : plan().slots) {
      for (size_t i = 0; i < slot.copies * slot.rows * slot.columns; ++i, ++value) {
        if (slot.trained()) *value += static_cast<float>(0.2 * random.normal());
      }
    }
    network_.weights.expand(values);
    for (float& weight : network_.data.weights) weight = static_cast<float>(0.5 + random.uniform());
    const size_t orders = network_.config.share_batches ? 1 : plan().members;
    rows_ = test::generate(orders * kRows, [&](size_t) { return random.below(table_.rows()); });
    batch_ = network_.data.batch(rows_, orders);
  }

  const Plan& plan() const { return network_.weights.plan(); }
  Weights& weights() { return network_.weights; }

  std::vector<float> gradient(size_t shards = 1, Precision precision = Precision::kFloat32) {
    const Tensor values{.data = weights().values().data(), .columns = plan().size};
    const Tensor operands = worker_.hold(worker_.temporaries[0], values.shape(precision));
    worker_.device->combine({.x = values, .out = operands});
    GradientRequest request{.pass = pass(),
                            .batch = batch_,
                            .supervision = network_.data.supervision(0),
                            .shards = shards};
    request.pass.operands = operands.data;
    request.pass.precision = precision;
    const Tensor found = compute_gradient(request, worker_, network_.crew);
    return {found.row(0), found.row(0) + found.columns};
  }

  /// The mean of the slopes of the loss on either side of a weight, and their difference.
  std::pair<double, double> differences(float& weight, float nudge) {
    const float start = std::exchange(weight, weight + nudge);
    const double above = loss();
    weight = start - nudge;
    const double below = loss();
    weight = start;
    return {(above - below) / (2 * nudge), (above + below - 2 * loss()) / nudge};
  }

  /// From forward passes alone, a member at a time.
  double loss() {
    const Supervision truth = network_.data.supervision(0);
    double sum = 0;
    for (size_t member = 0; member < plan().members; ++member) {
      const Batch batch = batch_.slice({.first = member});
      const Tensor input =
          run_trunk(*worker_.device, pass(), batch, {.first = batch_.members > 1 ? member : 0},
                    worker_.tapes.trunk);
      const Tensor scores =
          run_branch(*worker_.device, pass(), input, {.first = member}, worker_.tapes.branch);
      for (size_t i = 0; i < kRows; ++i) {
        sum += truth.weights[batch.rows[i]] * row_loss({scores.row(0, i), scores.columns},
                                                       truth.targets[batch.rows[i]], truth.link);
      }
    }
    return sum / static_cast<double>(kRows * plan().members);
  }

 private:
  static constexpr size_t kRows = 11;

  static double row_loss(std::span<const float> scores, double target, Link link) {
    const double first = scores[0];
    if (link == Link::kIdentity) return std::pow(first - target, 2);
    if (link == Link::kSigmoid) return std::log1p(std::exp(first)) - target * first;
    double total = 0;
    for (const double score : scores) total += std::exp(score);
    return std::log(total) - scores[static_cast<size_t>(target)];
  }

  Pass pass() {
    const float* values = weights().values().data();
    return {.plan = &plan(), .weights = values, .operands = values, .training = true, .seed = 7};
  }

  Dataset table_;
  SingleNetwork network_;
  Worker worker_;
  Rows rows_;
  Batch batch_;
};

double relative_distance(std::span<const float> a, std::span<const float> b) {
  double differences = 0;
  double size = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    differences += std::pow(a[i] - b[i], 2);
    size += std::pow(b[i], 2);
  }
  // The floor is for a gradient that is truly zero, as that of a bias before batch norm is.
  return std::sqrt(differences / (size + 1e-3));
}

void expect_true_gradient(const Params& params, Task task = Task::kRegression) {
  constexpr float kNudge = 6e-3F;
  Probe probe(params, task);
  const std::vector<float> gradient = probe.gradient();

  Random random(2);
  for (const Slot& slot : probe.plan().slots) {
    if (!slot.trained()) continue;
    const Tensor found = slot.in(gradient.data());
    std::vector<float> analytic;
    std::vector<float> numeric;
    for (int i = 0; i < 40; ++i) {
      const size_t copy = random.below(slot.copies);
      const size_t row = random.below(slot.rows);
      const size_t column = random.below(slot.columns);
      float& weight = probe.weights()[slot].row(copy, row)[column];
      const auto [slope, bend] = probe.differences(weight, kNudge);
      // A smooth loss bends in proportion to the step. At a ReLU's kink it does not.
      if (std::abs(bend - 2 * probe.differences(weight, kNudge / 2).second) > 5e-4) continue;
      numeric.push_back(static_cast<float>(slope));
      analytic.push_back(found.row(copy, row)[column]);
    }
    EXPECT_GE(numeric.size(), 5);
    EXPECT_LT(relative_distance(analytic, numeric), 0.02)
        << "role " << static_cast<int>(slot.role) << " of layer " << slot.layer.value_or(99);
  }
  // Nothing may reach the padding, or it would stop being zero.
  Weights copy(probe.weights().shared_plan());
  std::ranges::copy(gradient, copy.values().begin());
  Weights stripped(copy.shared_plan());
  stripped.expand(copy.compact());
  EXPECT_TRUE(std::ranges::equal(stripped.values(), copy.values()));
}

class Gradient : public test::EveryTarget {};
PRIORFIT_ON_EVERY_TARGET(Gradient);

TEST_P(Gradient, OfEveryLayerIsTheNumericalOne) {
  for (const char* layers :
       {"", "linear:20 relu", "linear:5:no-bias linear:18 dropout:0.3 silu silu",
        "batch_norm linear:7 silu layer_norm dropout:0.2 ensemble_view:3 linear_ensemble:9 silu",
        "ensemble_view:3 elementwise_affine:normal:bias elementwise_affine linear:17 silu "
        "dropout:0.1 "
        "elementwise_affine:normal:bias",
        "ensemble_view:2 linear_batch_ensemble:6 batch_norm_ensemble silu linear_batch_ensemble:19 "
        "layer_norm_ensemble silu layer_norm",
        "ensemble_view:1 linear_batch_ensemble:4 silu"}) {
    SCOPED_TRACE(layers);
    expect_true_gradient({{"layers", layers}});
  }
}

TEST_P(Gradient, OfEveryEmbeddingIsTheNumericalOne) {
  for (const char* embedding : {"linear", "periodic", "piecewise", "piecewise-a", "cosine"}) {
    for (const bool other : {false, true}) {
      SCOPED_TRACE(embedding + std::to_string(static_cast<int>(other)));
      expect_true_gradient({{"layers", "ensemble_view:3 linear_batch_ensemble:8 silu"},
                            {"embedding", embedding},
                            {"embedding_size", other ? 19.0 : 5.0},
                            {"bins", other ? 4.0 : 21.0},
                            {"frequencies", other ? 3.0 : 18.0},
                            {"frequency_scale", 0.2},
                            {"periodic_lite", other},
                            {"embedding_relu", other},
                            {"share_batches", other},
                            {"max_one_hot", 10.0},
                            {"category_size", 3.0}});
    }
  }
}

TEST_P(Gradient, OfEveryLossIsTheNumericalOne) {
  for (const Task task : {Task::kBinary, Task::kMulticlass}) {
    expect_true_gradient({{"members", 2.0}, {"width", 8.0}, {"activation", "silu"}}, task);
  }
}

TEST_P(Gradient, IsTheSameInShardsAndCloseInBfloat16) {
  for (const char* variant : {"tabm", "tabm-mini", "tabm-packed"}) {
    for (const bool shared : {false, true}) {
      Probe probe({{"variant", variant},
                   {"members", 29.0},
                   {"width", 24.0},
                   {"embedding", "cosine"},
                   {"activation", "silu"},
                   {"share_batches", shared}},
                  Task::kMulticlass);
      const std::vector<float> whole = probe.gradient();
      EXPECT_LT(relative_distance(probe.gradient(4), whole), 1e-5);
      EXPECT_LT(relative_distance(probe.gradient(2, fastest_cpu_precision()), whole), 0.02);
    }
  }
}

}  // namespace
}  // namespace priorfit::nn
