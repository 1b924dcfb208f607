#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "base/simd.h"
#include "model/neural/plan.h"

namespace priorfit::nn {

/// A network's weights in the host's memory, laid out by its plan. They start as zeros.
class Weights {
 public:
  explicit Weights(std::shared_ptr<const Plan> plan)
      : plan_(std::move(plan)), values_(plan_->size) {}

  const Plan& plan() const { return *plan_; }
  const std::shared_ptr<const Plan>& shared_plan() const { return plan_; }
  std::span<float> values() { return values_; }
  std::span<const float> values() const { return values_; }
  Tensor operator[](const Slot& slot) const { return slot.in(values_.data()); }

  /// Slot after slot, row-major and without padding, as a model file holds them.
  std::vector<float> compact() const;
  static size_t compact_size(const Plan& plan);
  /// The reverse. `compact` must have `compact_size` values.
  void expand(std::span<const float> compact);

  /// The ensemble of just these members.
  Weights keep(std::span<const size_t> members) const;

 private:
  std::shared_ptr<const Plan> plan_;
  AlignedVector<float> values_;
};

}  // namespace priorfit::nn
