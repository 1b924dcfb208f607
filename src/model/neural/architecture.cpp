#include "model/neural/architecture.h"

#include <algorithm>

#include "base/error.h"
#include "model/neural/layer_words.h"
#include "table/choices.h"

namespace priorfit::nn {

using enum Layer::Kind;

std::vector<size_t> Architecture::embedded_widths() const {
  std::vector<size_t> widths(inputs.numbers, embedding.size);
  widths.resize(inputs.numbers + inputs.flags, 1);
  for (const size_t levels : inputs.levels) {
    widths.push_back(embedding.looks_up(levels) ? embedding.category_size : levels);
  }
  return widths;
}

size_t count_members(const Layers& layers) {
  const auto view = std::ranges::find(layers, kEnsembleView, &Layer::kind);
  return view == layers.end() ? 1 : view->size;
}

void check_order(const Layers& layers) {
  bool viewed = false;
  for (size_t i = 0; i < layers.size(); ++i) {
    const Layer::Kind kind = layers[i].kind;
    const auto fault = [&](const char* what) {
      reject("layer {}, {}, {}", i + 1, word_for(kind), what);
    };
    const bool needs_members = kind == kLinearEnsemble || kind == kLinearBatchEnsemble ||
                               kind == kBatchNormEnsemble || kind == kLayerNormEnsemble;
    if (needs_members && !viewed) fault("needs an ensemble_view before it");
    if (kind == kEnsembleView && viewed) fault("is a second view, but a network has one");
    if (kind == kBatchNorm && viewed) fault("would mix the members; use batch_norm_ensemble");
    viewed = viewed || kind == kEnsembleView;
  }
}

}  // namespace priorfit::nn
