#pragma once

#include <span>

#include "model/graph.h"
#include "priorfit/fit.h"
#include "table/dataset.h"

namespace priorfit {

/// Weighs models against `max_latency` and `max_size`. A *load* is the greater share that something
/// takes of either limit, so loads that add up to 1 are within both.
class Footprint {
 public:
  /// Throws InputError. It borrows both.
  Footprint(const FitOptions& options, const Dataset& data);

  bool limited() const { return options_->max_latency || options_->max_size; }
  double load_of(const StagePtr& member) const;
  double load_of(const Model& model) const;
  /// Throws InputError, with what the `smallest` model that the trials allow takes.
  [[noreturn]] void refuse(const Model& smallest) const;

 private:
  double row_seconds(std::span<const Graph* const> graphs) const;
  double row_seconds(const Model& model) const;

  const FitOptions* options_;
  const Dataset* data_;
};

}  // namespace priorfit
