#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// TabM's kit for custom networks and ensembles (Gorishniy et al. 2025). A network is a list of
/// layers; `to_text` makes it the hyperparameter `layers` of the `tabm` family, which puts the
/// embeddings before it and a head after it. docs/networks.md has an example.
namespace priorfit::nn {

/// How a vector of scales starts.
enum class Init : uint8_t { kOnes, kNormal, kRandomSigns };

struct Layer {
  enum class Kind : uint8_t {
    kEnsembleView,
    kElementwiseAffine,
    kLinear,
    kLinearEnsemble,
    kLinearBatchEnsemble,
    kBatchNorm,
    kBatchNormEnsemble,
    kLayerNorm,
    kLayerNormEnsemble,
    kRelu,
    kSilu,
    kDropout
  };

  Kind kind = Kind::kRelu;
  size_t size = 0;  ///< A linear layer's width, or a view's members.
  double rate = 0;  ///< Of dropout.
  bool bias = false;
  Init input_scale = Init::kOnes;
  Init output_scale = Init::kOnes;

  bool operator==(const Layer&) const = default;
};

constexpr size_t kMaxLayers = 1000;
using Layers = std::vector<Layer>;

/// Hands its input to each of `members`. Layers before it run once for all of them.
Layer ensemble_view(size_t members);
/// w ⊙ x + b, with b starting at zero. After the view, each member has its own.
Layer elementwise_affine(Init scale, bool bias = false);
/// W x + b, shared by all members.
Layer linear(size_t width, bool bias = true);
/// Each member has its own W and b.
Layer linear_ensemble(size_t width, bool bias = true);
/// s ⊙ W (r ⊙ x) + b: W is shared, and each member has its own r, s and b.
Layer linear_batch_ensemble(size_t width, Init input_scale = Init::kRandomSigns,
                            Init output_scale = Init::kRandomSigns, bool bias = true);
/// It must come before the view.
Layer batch_norm();
/// Each member has its own statistics, scale and shift.
Layer batch_norm_ensemble();
Layer layer_norm();
Layer layer_norm_ensemble();
Layer relu();
Layer silu();
Layer dropout(double rate);

/// Such as "ensemble_view:8 linear_ensemble:64 relu dropout:0.1".
std::string to_text(const Layers& layers);
/// The reverse. Throws InputError, naming the layer at fault.
Layers parse_layers(std::string_view text);

/// Blocks of a linear layer, an activation and dropout.
struct Backbone {
  size_t blocks = 3;
  size_t width = 512;
  double dropout = 0.1;
  Layer activation = relu();
};

enum class Variant : uint8_t { kTabm, kMini, kPacked };

struct EnsembleOptions {
  Variant variant = Variant::kTabm;
  size_t members = 32;
  Init first_scale = Init::kRandomSigns;
  /// Whether only the first scale of `kTabm` is random. If not, all start as it does.
  bool tabm_init = true;
};

Layers mlp_backbone(const Backbone& backbone = {});
/// It begins with the view.
Layers tabm_backbone(const Backbone& backbone = {}, const EnsembleOptions& ensemble = {});

/// Layers by position: those in `include` if it has any, else all but those in `exclude`.
struct Selection {
  std::vector<size_t> include;
  std::vector<size_t> exclude;
};

// Each swaps the selected plain layers of one kind for their per-member form. The caller adds the
// view. They throw InputError if a selection has both lists, or names another kind of layer.
Layers ensemble_linear_layers(Layers layers, const Selection& selection = {});
Layers batch_ensemble_linear_layers(Layers layers, const Selection& selection = {},
                                    Init input_scale = Init::kRandomSigns,
                                    Init output_scale = Init::kRandomSigns);
Layers ensemble_batch_norm_layers(Layers layers, const Selection& selection = {});
Layers ensemble_layer_norm_layers(Layers layers, const Selection& selection = {});

}  // namespace priorfit::nn
