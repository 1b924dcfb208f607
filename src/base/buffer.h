#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>
#include <new>

namespace priorfit {

/// Aligned scratch memory that only grows. It is not initialised, so unused pages cost nothing.
template <typename T>
class Buffer {
 public:
  /// Room for `size` items. Growing discards the contents.
  T* reserve(size_t size) {
    if (size > size_) {
      size_ = 0;
      items_ = hwy::AllocateAligned<T>(size);
      if (!items_) throw std::bad_alloc();
      size_ = size;
    }
    return data();
  }

  T* data() const { return items_.get(); }

 private:
  hwy::AlignedFreeUniquePtr<T[]> items_;  // NOLINT(*-avoid-c-arrays)
  size_t size_ = 0;
};

}  // namespace priorfit
