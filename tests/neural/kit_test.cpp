#include <set>

#include "learners/neural/spaces.h"
#include "priorfit/network.h"
#include "support/single_network.h"
#include "support/support.h"

namespace priorfit::nn {
namespace {

using test::rejects;

TEST(Kit, TabmHasThePublishedNumberOfWeights) {
  const NetworkConfig config{.backbone = tabm_backbone({.width = 400})};
  EXPECT_EQ(Weights::compact_size(Plan(config.architecture({.numbers = 8}, 1))), 438'688);
}

TEST(Kit, BackbonesAreThePublishedOnes) {
  const auto text = [](const EnsembleOptions& options) {
    return to_text(tabm_backbone({.blocks = 2, .width = 4, .dropout = 0}, options));
  };
  EXPECT_EQ(text({.first_scale = Init::kNormal}),
            "ensemble_view:32 linear_batch_ensemble:4:normal:ones relu "
            "linear_batch_ensemble:4:ones:ones relu");
  EXPECT_EQ(text({.tabm_init = false}),
            "ensemble_view:32 linear_batch_ensemble:4 relu linear_batch_ensemble:4 relu");
  EXPECT_EQ(text({.variant = Variant::kMini}),
            "ensemble_view:32 elementwise_affine linear:4 relu linear:4 relu");
  EXPECT_EQ(text({.variant = Variant::kPacked, .members = 2}),
            "ensemble_view:2 linear_ensemble:4 relu linear_ensemble:4 relu");
  EXPECT_EQ(read_tabm({}).backbone, tabm_backbone());
  EXPECT_EQ(read_tabm({{"embedding", "piecewise"}}).backbone,
            tabm_backbone({.blocks = 2}, {.first_scale = Init::kNormal}));
}

TEST(Kit, APlainStackBecomesAnEnsemble) {
  const Layers plain{linear(4), batch_norm(), linear(5, false), layer_norm()};
  EXPECT_EQ(to_text(ensemble_layer_norm_layers(
                ensemble_batch_norm_layers(ensemble_linear_layers(plain)))),
            "linear_ensemble:4 batch_norm_ensemble linear_ensemble:5:no-bias layer_norm_ensemble");
  EXPECT_EQ(batch_ensemble_linear_layers(plain, {.include = {0}}),
            (Layers{linear_batch_ensemble(4), plain[1], plain[2], plain[3]}));
  EXPECT_EQ(ensemble_linear_layers(plain, {.exclude = {2}}),
            ensemble_linear_layers(plain, {.include = {0}}));
  EXPECT_TRUE(rejects([&] { ensemble_linear_layers(plain, {.include = {0}, .exclude = {2}}); },
                      "not both"));
  EXPECT_TRUE(rejects([&] { ensemble_linear_layers(plain, {.include = {1}}); },
                      "no linear layer at position 1"));
}

TEST(Kit, AnyLayersSurviveTheirText) {
  Random random(0);
  const auto init = [&] { return static_cast<Init>(random.below(3)); };
  for (int attempt = 0; attempt < 100; ++attempt) {
    const size_t size = 1 + random.below(999);
    const bool bias = random.below(2) == 0;
    const Layers layers{batch_norm(),
                        ensemble_view(size),
                        elementwise_affine(init(), bias),
                        linear(size, bias),
                        linear_ensemble(size, bias),
                        linear_batch_ensemble(size, init(), init(), bias),
                        dropout(random.uniform()),
                        relu(),
                        silu(),
                        layer_norm_ensemble()};
    ASSERT_EQ(parse_layers(to_text(layers)), layers);
  }
}

TEST(Kit, BadLayersAreNamed) {
  const auto refuses = [](const char* layers, std::string_view part, Params params = {}) {
    params["layers"] = layers;
    return rejects([&] { tabm_space().check(params); }, part);
  };
  EXPECT_TRUE(refuses("relu, dense:4", "layer 2, 'dense:4': a layer's name takes"));
  EXPECT_TRUE(refuses("linear", "its size must be"));
  EXPECT_TRUE(refuses("linear:4:biased", "should be bias or no-bias"));
  EXPECT_TRUE(refuses("dropout:1", "under 1"));
  EXPECT_TRUE(refuses("relu:2", "0 arguments at most"));
  EXPECT_TRUE(refuses("linear_ensemble:4", "needs an ensemble_view"));
  EXPECT_TRUE(refuses("ensemble_view:2 ensemble_view:2", "second view"));
  EXPECT_TRUE(refuses("ensemble_view:2 batch_norm", "use batch_norm_ensemble"));
  EXPECT_TRUE(refuses("relu", "'width' has no use", {{"width", 4.0}}));
  EXPECT_TRUE(
      refuses("batch_norm ensemble_view:2", "needs share_batches", {{"share_batches", false}}));
}

TEST(Kit, TabmStartsAsPublished) {
  const Dataset table = test::dataset_of(test::random_table({.numbers = 3, .missing = 0}));
  const test::SingleNetwork network(table, read_tabm({{"embedding", "piecewise"}, {"width", 8.0}}));
  const auto distinct = [&](Slot::Role role, bool first_block) {
    const auto& slots = network.weights.plan().slots;
    const Slot& slot = *std::ranges::find_if(slots, [&](const Slot& candidate) {
      return candidate.role == role && (candidate.layer.value_or(1) == 1) == first_block;
    });
    std::set<float> values;
    for (size_t copy = 0; copy < slot.copies; ++copy) {
      values.insert(network.weights[slot].row(copy),
                    network.weights[slot].row(copy) + slot.columns);
    }
    return values.size();
  };
  EXPECT_EQ(distinct(Slot::Role::kInputScale, true), 32 * 5);  // One draw per member and feature.
  EXPECT_EQ(distinct(Slot::Role::kInputScale, false), 1);
  EXPECT_EQ(distinct(Slot::Role::kOutputScale, true), 1);
  EXPECT_EQ(distinct(Slot::Role::kBias, true), 8);
  EXPECT_EQ(distinct(Slot::Role::kTable, true), 1);
}

TEST(Kit, APacksMembersDrawWhatIsNotGiven) {
  const PackConfig pack = read_tabpack({{"learning_rate", 0.5}}, 0);
  std::set<size_t> sizes;
  std::set<size_t> blocks;
  for (const NetworkConfig& member : pack.members) {
    EXPECT_EQ(member.optimizer.learning_rate, 0.5);
    sizes.insert(member.embedding.size);
    blocks.insert(static_cast<size_t>(std::ranges::count(member.backbone, linear(384))));
  }
  EXPECT_EQ(pack.members.size(), 64);
  EXPECT_EQ(sizes, (std::set<size_t>{8, 12, 16, 20, 24, 28, 32}));
  EXPECT_EQ(blocks, (std::set<size_t>{1, 2, 3}));
}

}  // namespace
}  // namespace priorfit::nn
