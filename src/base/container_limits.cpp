#include "base/container_limits.h"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

#include "base/simd.h"

namespace priorfit {
namespace {

namespace fs = std::filesystem;

/// No limit is written as "max" or -1, and both leave a number that is not positive.
void tighten(const fs::path& group, ContainerLimits& limits) {
  int64_t quota = 0;
  int64_t period = 0;
  std::ifstream(group / "cpu.max") >> quota >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> quota;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  if (quota > 0 && period > 0) limits.cores = std::min(limits.cores, divide_up(quota, period));
  int64_t bytes = 0;
  std::ifstream(group / "memory.max") >> bytes;
  std::ifstream(group / "memory.limit_in_bytes") >> bytes;
  if (bytes > 0) limits.bytes = std::min<size_t>(limits.bytes, bytes);
}

}  // namespace

ContainerLimits read_container_limits(const fs::path& root) {
  ContainerLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string path;
  while (getline(getline(getline(groups, number, ':'), controllers, ':'), path)) {
    fs::path group = root / "sys/fs/cgroup" / controllers;
    tighten(group, limits);
    for (const fs::path& name : fs::path(path).relative_path()) tighten(group /= name, limits);
  }
  return limits;
}

const ContainerLimits& container_limits() {
  static const ContainerLimits limits = read_container_limits("/");
  return limits;
}

}  // namespace priorfit
