#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>

namespace priorfit {

/// The tightest limits of a process's control groups and their ancestors.
struct ContainerLimits {
  size_t cores = std::numeric_limits<size_t>::max();  ///< The CPU quota, rounded up.
  size_t bytes = std::numeric_limits<size_t>::max();
};

/// From proc/self/cgroup and sys/fs/cgroup under `root`, in either version's layout.
ContainerLimits read_container_limits(const std::filesystem::path& root);

/// This process's, read once.
const ContainerLimits& container_limits();

}  // namespace priorfit
