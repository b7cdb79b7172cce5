#include "tools/cli/machine.hpp"

#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>

#include "kernels/cuda/queues.hpp"

namespace hayago {
namespace {

namespace fs = std::filesystem;

// Where there is no limit, a file is absent or holds "max" or -1.
void apply_group(const fs::path& folder, Allowance& allowance) {
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    std::uint64_t bytes = 0;
    if (std::ifstream(folder / name) >> bytes) allowance.bytes = std::min(allowance.bytes, bytes);
  }
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  if (quota > 0 && period > 0) {
    allowance.cores = static_cast<int>(std::min<double>(allowance.cores, std::ceil(quota / period)));
  }
}

int cores_by_affinity() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(std::thread::hardware_concurrency());
}

}  // namespace

Allowance cgroup_allowance(const fs::path& memberships, const fs::path& mount) {
  Allowance allowance;
  // "4:cpu,cpuacct:/jobs/7", or in version 2 "0::/jobs/7".
  std::ifstream lines(memberships);
  for (std::string id, controllers, group;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, group);) {
    // A container may have its own group mounted at the top, with none of the folders below.
    fs::path folder = mount / controllers;
    apply_group(folder, allowance);
    for (const fs::path& name : fs::path(group).relative_path()) apply_group(folder /= name, allowance);
  }
  return allowance;
}

Allowance machine_allowance() {
  Allowance allowance = cgroup_allowance("/proc/self/cgroup", "/sys/fs/cgroup");
  allowance.cores = std::min(allowance.cores, cores_by_affinity());
  const auto installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGE_SIZE);
  allowance.bytes = std::min(allowance.bytes, installed);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0)
      allowance.bytes = std::min<std::uint64_t>(allowance.bytes, limit.rlim_cur);
  }
  return allowance;
}

std::uint64_t heap_bytes() {
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

void request_gpu_queues(std::size_t memory_mib) {
  setenv(gpu::kQueuesVariable, std::to_string(gpu::queues_for(memory_mib)).c_str(), /*replace=*/0);
}

}  // namespace hayago
