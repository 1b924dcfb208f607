#pragma once

#include <optional>
#include <span>
#include <vector>

#include "meta/priors/draws.h"

namespace priorfit::meta {

struct Shape {
  Index rows = 0;
  Index features = 0;
  Index classes = 0;  ///< Zero for a regression.
};

struct DraftColumn {
  Vector values;
  bool categorical = false;  ///< Its values then need only be equal within a level.
};

/// A table as a prior leaves it: not yet checked, coded or split.
struct Draft {
  std::vector<DraftColumn> columns;
  Vector target;  ///< Values, or classes counted from zero.
};

/// One attempt of each prior. It may give nothing, or values that are not finite.
std::optional<Draft> draw_tabicl_v2(Draws& draws, Shape shape);
std::optional<Draft> draw_tabicl_v1(Draws& draws, Shape shape);
std::optional<Draft> draw_tabpfn_v1(Draws& draws, Shape shape);

enum class Clamp : uint8_t { kHard, kSoft };

/// Standardised, after outliers are pulled in to four standard deviations of the other values.
Vector cleaned(const Vector& values, Clamp clamp = Clamp::kHard);

bool is_constant(const Vector& values);

/// How many of `boundaries` each value exceeds.
Vector binned(const Vector& values, Vector boundaries);
/// The values of `count` random rows.
Vector random_values(Draws& draws, const Vector& values, Index count);
/// `codes`, which are below `levels`, under a random renaming.
Vector shuffled_codes(Draws& draws, const Vector& codes, Index levels);

}  // namespace priorfit::meta
