// The cores and the memory that this process may use, which in a container or a batch job are not the
// machine's.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>

namespace hayago {

struct Allowance {
  int cores = std::numeric_limits<int>::max();
  std::uint64_t bytes = std::numeric_limits<std::uint64_t>::max();
};

// The least that the hardware, the CPU affinity, the control groups and `ulimit` allow.
Allowance machine_allowance();

// The tightest limits of the control groups that a file like /proc/self/cgroup lists, and of their ancestors.
// Reads both versions. A part of a core counts as one.
Allowance cgroup_allowance(const std::filesystem::path& memberships, const std::filesystem::path& mount);

// What this process has allocated and not freed.
std::uint64_t heap_bytes();

// Asks the driver for the queues that suit this much memory, unless the user has set their number. It changes
// the environment, so call it before any thread starts.
void request_gpu_queues(std::size_t memory_mib);

}  // namespace hayago
