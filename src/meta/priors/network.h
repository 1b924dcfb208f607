#pragma once

#include <functional>

#include "meta/priors/draft.h"

// The structural causal model that TabPFNv1 introduced, and TabICLv1 widened.
namespace priorfit::meta {

using Activation = std::function<Values(const Values&)>;

/// What the two priors draw differently.
struct NetworkLaw {
  Index layers = 0;
  Index width = 0;
  Index causes = 0;
  float dropout = 0;
  float kept = 1;  ///< Divides the spread of the weights that dropout leaves.
  std::function<Values(Index rows, Index columns)> draw_causes;
  std::function<Activation()> draw_activation;  ///< For each block.
};

struct Sample {
  Values features;
  Vector target;
};

Sample sample_network(Draws& draws, Shape shape, const NetworkLaw& law);

/// A positive normal draw, whose mean is log-uniform between the bounds.
float scale_between(Draws& draws, double low, double high);
/// Normal columns, each with its own mean and spread.
Values shifted_normals(Draws& draws, Index rows, Index columns);
/// Chances of a choice that a task makes many times.
Vector choice_weights(Draws& draws, Index count);

/// Adds normal noise, of one spread or a spread for each column.
class Noise {
 public:
  explicit Noise(Draws& draws);
  Values added_to(Draws& draws, const Values& x) const;

 private:
  float deviation_;
  bool by_unit_;
};

}  // namespace priorfit::meta
