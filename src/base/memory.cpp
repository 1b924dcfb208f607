#include "base/memory.h"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/container_limits.h"
#include "base/simd.h"

namespace priorfit {
namespace {

size_t page_bytes() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

size_t address_space_limit() {
  rlimit limit{.rlim_cur = RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur;
}

}  // namespace

MemoryLimit::MemoryLimit(std::optional<size_t> asked)
    : resident_(std::min({asked.value_or(SIZE_MAX), container_limits().bytes,
                          static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * page_bytes()})),
      mapped_(address_space_limit()) {}

size_t MemoryLimit::left() const {
  size_t mapped = 0;
  size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return std::min(resident_ - std::min(resident_, resident * page_bytes()),
                  mapped_ - std::min(mapped_, mapped * page_bytes()));
}

bool MemoryLimit::nearly_reached() const { return !allows(std::min(bytes() / 8, kGigabyte)); }

bool MemoryLimit::allows(size_t bytes) const {
  if (bytes <= left()) return true;
  return_freed_memory();
  return bytes <= left();
}

void MemoryLimit::require(size_t bytes, std::string_view what) const {
  if (allows(bytes)) return;
  throw OutOfRoom(fmt::format("{} needs {} more memory, but {} is left of the limit of {}", what,
                              size_text(bytes), size_text(left()), size_text(this->bytes())));
}

void return_freed_memory() { malloc_trim(0); }

std::string size_text(size_t bytes) {
  return bytes < kGigabyte ? fmt::format("{} MB", divide_up(bytes, kMegabyte))
                           : fmt::format("{:.1f} GB", static_cast<double>(bytes) / kGigabyte);
}

}  // namespace priorfit
