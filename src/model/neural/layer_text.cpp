#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>

#include "base/error.h"
#include "model/neural/layer_words.h"
#include "priorfit/network.h"
#include "table/choices.h"
#include "table/numbers.h"

namespace priorfit::nn {
namespace {

using enum Layer::Kind;

enum class Field : uint8_t { kSize, kRate, kInputScale, kOutputScale, kBias };

/// What follows a layer's name, in order, and the values of those that may be left out.
struct Form {
  std::vector<Field> fields;
  Layer defaults;
};

Form form_of(Layer::Kind kind) {
  using enum Field;
  switch (kind) {
    case kEnsembleView:
      return {.fields = {kSize}, .defaults = ensemble_view(0)};
    case kElementwiseAffine:
      return {.fields = {kInputScale, kBias}, .defaults = elementwise_affine(Init::kRandomSigns)};
    case kLinear:
      return {.fields = {kSize, kBias}, .defaults = linear(0)};
    case kLinearEnsemble:
      return {.fields = {kSize, kBias}, .defaults = linear_ensemble(0)};
    case kLinearBatchEnsemble:
      return {.fields = {kSize, kInputScale, kOutputScale, kBias},
              .defaults = linear_batch_ensemble(0)};
    case kDropout:
      return {.fields = {kRate}, .defaults = dropout(0)};
    default:
      return {.defaults = {.kind = kind}};
  }
}

bool is_required(Field field) { return field == Field::kSize || field == Field::kRate; }

std::string write_field(Field field, const Layer& layer) {
  switch (field) {
    case Field::kSize:
      return fmt::to_string(layer.size);
    case Field::kRate:
      return fmt::to_string(layer.rate);
    case Field::kInputScale:
      return word_for(layer.input_scale);
    case Field::kOutputScale:
      return word_for(layer.output_scale);
    default:
      return layer.bias ? "bias" : "no-bias";
  }
}

void read_field(Field field, std::string_view word, Layer& layer) {
  constexpr double kMaxSize = 16'384;
  const double number = parse_number(word, DecimalMark::kPoint).value_or(-1);
  switch (field) {
    case Field::kSize:
      if (number < 1 || number > kMaxSize || number != std::floor(number)) {
        reject("its size must be an integer from 1 to {}", kMaxSize);
      }
      layer.size = static_cast<size_t>(number);
      break;
    case Field::kRate:
      if (number < 0 || number >= 1) reject("its rate must be at least 0 and under 1");
      layer.rate = number;
      break;
    case Field::kInputScale:
      layer.input_scale = parse_choice<Init>("its scale", word);
      break;
    case Field::kOutputScale:
      layer.output_scale = parse_choice<Init>("its scale", word);
      break;
    case Field::kBias:
      layer.bias = is_word(word, "bias");
      if (!layer.bias && !is_word(word, "no-bias")) {
        reject("'{}' should be bias or no-bias", printable(word));
      }
      break;
  }
}

std::string write_layer(const Layer& layer) {
  auto [fields, defaults] = form_of(layer.kind);
  while (!fields.empty() && !is_required(fields.back()) &&
         write_field(fields.back(), layer) == write_field(fields.back(), defaults)) {
    fields.pop_back();
  }
  std::string text = word_for(layer.kind);
  for (const Field field : fields) text += ":" + write_field(field, layer);
  return text;
}

Layer read_layer(std::string_view text) {
  std::vector<std::string_view> words;
  for (const auto word : std::views::split(text, ':')) words.emplace_back(word.begin(), word.end());
  auto [fields, layer] = form_of(parse_choice<Layer::Kind>("a layer's name", words.front()));
  const std::span arguments = std::span(words).subspan(1);
  if (arguments.size() > fields.size()) {
    reject("it takes {} at most", count_of(fields.size(), "argument"));
  }
  for (size_t i = 0; i < fields.size(); ++i) {
    if (i < arguments.size() || is_required(fields[i])) {
      read_field(fields[i], i < arguments.size() ? arguments[i] : "", layer);
    }
  }
  return layer;
}

}  // namespace

std::string to_text(const Layers& layers) {
  return fmt::to_string(fmt::join(layers | std::views::transform(write_layer), " "));
}

Layers parse_layers(std::string_view text) {
  constexpr std::string_view kSeparators = " ,\t\r\n";

  Layers layers;
  for (size_t start = text.find_first_not_of(kSeparators); start < text.size();) {
    const size_t end = std::min(text.find_first_of(kSeparators, start), text.size());
    const std::string_view word = text.substr(start, end - start);
    if (layers.size() == kMaxLayers) reject("a network has {} layers at most", kMaxLayers);
    try {
      layers.push_back(read_layer(word));
    } catch (const InputError& error) {
      reject("layer {}, '{}': {}", layers.size() + 1, printable(word), error.what());
    }
    start = text.find_first_not_of(kSeparators, end);
  }
  return layers;
}

}  // namespace priorfit::nn
