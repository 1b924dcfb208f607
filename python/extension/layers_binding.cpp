#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <map>
#include <string>
#include <vector>

#include "bindings.h"
#include "learners/neural/spaces.h"
#include "model/neural/layer_words.h"
#include "priorfit/network.h"
#include "table/choices.h"

// Layers cross as their text.
namespace priorfit::python {
namespace {

using Positions = const std::vector<size_t>&;
using Text = const std::string&;

template <const Space& (*kSpace)(), nn::NetworkConfig (*kRead)(const Params&)>
std::string backbone(const std::map<std::string, std::string>& params) {
  return nn::to_text(kRead(kSpace().check({params.begin(), params.end()})).backbone);
}

template <nn::Layers (*kConvert)(nn::Layers, const nn::Selection&)>
std::string convert(Text layers, Positions include, Positions exclude) {
  return nn::to_text(kConvert(nn::parse_layers(layers), {.include = include, .exclude = exclude}));
}

std::string batch_ensemble(Text layers, Positions include, Positions exclude, Text input_scale,
                           Text output_scale) {
  return nn::to_text(nn::batch_ensemble_linear_layers(
      nn::parse_layers(layers), {.include = include, .exclude = exclude},
      parse_choice<nn::Init>("input_scale", input_scale),
      parse_choice<nn::Init>("output_scale", output_scale)));
}

}  // namespace

void bind_layers(nb::module_& module) {
  module.def("check_layers", [](Text layers) { return nn::to_text(nn::parse_layers(layers)); });
  module.def("mlp_backbone", backbone<nn::mlp_space, nn::read_mlp>);
  module.def("tabm_backbone", backbone<nn::tabm_space, nn::read_tabm>);
  module.def("ensemble_linear_layers", convert<nn::ensemble_linear_layers>);
  module.def("batch_ensemble_linear_layers", batch_ensemble);
  module.def("ensemble_batch_norm_layers", convert<nn::ensemble_batch_norm_layers>);
  module.def("ensemble_layer_norm_layers", convert<nn::ensemble_layer_norm_layers>);
}

}  // namespace priorfit::python
