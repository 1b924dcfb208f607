#pragma once

#include "meta/priors/draft.h"

namespace priorfit::meta {

/// Gives a draft, each by chance, the traits of real tables that the priors lack: skewed, rounded
/// and missing values, categories of many levels, and a noisy or skewed target.
void add_realism(Draws& draws, Draft& draft, Shape shape);

/// Keeps `shape.rows` of the draft's rows, and far more of some classes than of others.
void unbalance(Draws& draws, Draft& draft, Shape shape);

}  // namespace priorfit::meta
