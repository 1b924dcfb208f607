#include "base/container_limits.h"

#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <string>

namespace priorfit {
namespace {

namespace fs = std::filesystem;

ContainerLimits limits_of(const std::map<std::string, std::string>& files) {
  const fs::path root =
      fs::path(testing::TempDir()) / testing::UnitTest::GetInstance()->current_test_info()->name();
  for (const auto& [name, text] : files) {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }
  const ContainerLimits limits = read_container_limits(root);
  fs::remove_all(root);
  return limits;
}

TEST(ContainerLimits, TheTightestAncestorCounts) {
  const ContainerLimits limits = limits_of({{"proc/self/cgroup", "0::/pod/job"},
                                            {"sys/fs/cgroup/pod/cpu.max", "250000 100000"},
                                            {"sys/fs/cgroup/pod/memory.max", "9000"},
                                            {"sys/fs/cgroup/pod/job/cpu.max", "max 100000"},
                                            {"sys/fs/cgroup/pod/job/memory.max", "4000"}});
  EXPECT_EQ(limits.cores, 3);
  EXPECT_EQ(limits.bytes, 4000);
}

TEST(ContainerLimits, TheFirstVersionIsRead) {
  const ContainerLimits limits =
      limits_of({{"proc/self/cgroup", "4:memory:/job\n3:cpu,cpuacct:/job"},
                 {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000"},
                 {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000"},
                 {"sys/fs/cgroup/memory/memory.limit_in_bytes", "7000"}});
  EXPECT_EQ(limits.cores, 1);
  EXPECT_EQ(limits.bytes, 7000);
}

TEST(ContainerLimits, WithoutFilesThereAreNone) {
  EXPECT_EQ(limits_of({}).cores, ContainerLimits().cores);
}

}  // namespace
}  // namespace priorfit
