#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <utility>

#include "base/error.h"
#include "model/file/operation_codecs.h"

namespace priorfit {
namespace {

/// Keeps every product of sizes far from overflow.
constexpr size_t kMaxWidth = 1U << 24U;

nn::Embedding read_embedding(const fb::Embedding& stored) {
  const nn::Embedding embedding{.kind = read_enum(stored.kind(), nn::Embedding::Kind::kCosine),
                                .size = stored.size(),
                                .terms = stored.terms(),
                                .lite = stored.lite(),
                                .relu = stored.relu(),
                                .max_one_hot = stored.max_one_hot(),
                                .category_size = stored.category_size()};
  const bool has_terms = embedding.piecewise() || embedding.kind == nn::Embedding::Kind::kPeriodic;
  const auto in_range = [](size_t size) { return size >= 1 && size <= nn::Embedding::kMaxTerms; };
  require_intact(in_range(embedding.size) && in_range(embedding.category_size) &&
                     (!has_terms || in_range(embedding.terms)) &&
                     (embedding.kind != nn::Embedding::Kind::kNone || embedding.size == 1),
                 "an embedding has an impossible size");
  return embedding;
}

std::shared_ptr<const nn::Plan> read_plan(const fb::Network& stored, size_t columns) {
  nn::Architecture architecture{.inputs = {.numbers = stored.numbers(),
                                           .flags = stored.flags(),
                                           .levels = read_vector(stored.levels())},
                                .embedding = read_embedding(*stored.embedding())};
  require_intact(architecture.inputs.columns() == columns, "a network's inputs do not match");
  size_t width = 0;
  for (const size_t part : architecture.embedded_widths()) width += part;
  require_intact(width > 0 && width <= kMaxWidth, "a network has an impossible width");
  try {
    architecture.layers = nn::parse_layers(stored.layers()->string_view());
    nn::check_order(architecture.layers);
  } catch (const InputError& error) {
    require_intact(false, error.what());
  }
  return std::make_shared<const nn::Plan>(std::move(architecture));
}

}  // namespace

Offset<fb::Network> write_operation(const Writer& to, const nn::Network& network) {
  Builder& builder = *to.builder;
  const auto& [inputs, embedding, layers, learned] = network.weights().plan().architecture;
  const auto narrow = [](size_t size) { return static_cast<uint32_t>(size); };
  const auto written =
      fb::CreateEmbedding(builder, static_cast<uint8_t>(embedding.kind), narrow(embedding.size),
                          narrow(embedding.terms), embedding.lite, embedding.relu,
                          narrow(embedding.max_one_hot), narrow(embedding.category_size));
  const fb::Blob weights = to.file->add(std::span<const float>(network.weights().compact()));
  const nn::ScoreMap& map = network.score_map();
  return fb::CreateNetworkDirect(builder, narrow(inputs.numbers), narrow(inputs.flags),
                                 &inputs.levels, written, nn::to_text(layers).c_str(), &weights,
                                 static_cast<uint8_t>(map.link), map.centre, map.scale, map.low,
                                 map.high);
}

nn::Network read_network(const fb::Network& stored, const ContainerReader& file, size_t columns) {
  const std::shared_ptr<const nn::Plan> plan = read_plan(stored, columns);
  const nn::ScoreMap map{.link = read_enum(stored.link(), Link::kSoftmax),
                         .centre = stored.centre(),
                         .scale = stored.scale(),
                         .low = stored.low(),
                         .high = stored.high()};
  require_intact(suits(map.link, plan->outputs()) && map.low <= map.high,
                 "a network's scores do not suit its link");
  const auto compact = file.read<float>(*stored.weights());
  require_intact(compact.size() == nn::Weights::compact_size(*plan),
                 "a network's weights do not match its layers");
  nn::Weights weights(plan);
  weights.expand(compact);
  return {std::move(weights), map};
}

}  // namespace priorfit
