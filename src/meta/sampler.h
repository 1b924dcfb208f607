#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "meta/task.h"

namespace priorfit::meta {

enum class Prior : uint8_t { kTabiclV2, kTabiclV1, kTabpfnV1 };

constexpr auto words_for(Prior /*tag*/) {
  return std::array{"tabicl-v2", "tabicl-v1", "tabpfn-v1"};
}

/// An endless list of synthetic tasks. Sizes that are not given are the prior's published ones.
struct Corpus {
  Prior prior = Prior::kTabiclV2;
  uint64_t seed = 0;
  bool realism = false;
  std::optional<size_t> min_rows, max_rows, max_features;
};

/// A learnable task, which follows from the corpus and `index` alone. Throws InputError on sizes
/// that are out of range.
MetaTask sample_task(const Corpus& corpus, uint64_t index);

}  // namespace priorfit::meta
