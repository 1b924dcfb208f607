#pragma once

#include <array>

#include "priorfit/network.h"

// The words for the kit's enumerations, as table/choices.h takes them. Model files hold them.
namespace priorfit::nn {

constexpr auto words_for(Init /*tag*/) { return std::array{"ones", "normal", "random-signs"}; }
constexpr auto words_for(Variant /*tag*/) { return std::array{"tabm", "tabm-mini", "tabm-packed"}; }
constexpr auto words_for(Layer::Kind /*tag*/) {
  return std::array{"ensemble_view",
                    "elementwise_affine",
                    "linear",
                    "linear_ensemble",
                    "linear_batch_ensemble",
                    "batch_norm",
                    "batch_norm_ensemble",
                    "layer_norm",
                    "layer_norm_ensemble",
                    "relu",
                    "silu",
                    "dropout"};
}

}  // namespace priorfit::nn
