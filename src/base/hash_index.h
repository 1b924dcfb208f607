#pragma once

#include <hwy/cache_control.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace priorfit {

/// Numbers keys from zero, in the order of their arrival. The keys must be well mixed already.
class HashIndex {
 public:
  static constexpr uint32_t kAbsent = std::numeric_limits<uint32_t>::max();

  HashIndex() : HashIndex(0) {}
  explicit HashIndex(size_t expected) : slots_(std::bit_ceil(2 * expected + 2)) {}

  std::span<const uint64_t> keys() const { return keys_; }
  void prefetch(uint64_t key) const { hwy::Prefetch(&slots_[key & (slots_.size() - 1)]); }
  uint32_t find(uint64_t key) const { return slots_[slot_of(key)].number; }

  uint32_t add(uint64_t key) {
    if (2 * keys_.size() >= slots_.size()) grow();
    Slot& slot = slots_[slot_of(key)];
    if (slot.number == kAbsent) {
      slot = {.key = key, .number = static_cast<uint32_t>(keys_.size())};
      keys_.push_back(key);
    }
    return slot.number;
  }

 private:
  struct Slot {
    uint64_t key = 0;
    uint32_t number = kAbsent;
  };

  size_t slot_of(uint64_t key) const {
    size_t at = key & (slots_.size() - 1);
    while (slots_[at].number != kAbsent && slots_[at].key != key) {
      at = (at + 1) & (slots_.size() - 1);
    }
    return at;
  }

  void grow() {
    slots_.assign(2 * slots_.size(), {});
    for (uint32_t number = 0; number < keys_.size(); ++number) {
      slots_[slot_of(keys_[number])] = {.key = keys_[number], .number = number};
    }
  }

  std::vector<Slot> slots_;
  std::vector<uint64_t> keys_;
};

}  // namespace priorfit
