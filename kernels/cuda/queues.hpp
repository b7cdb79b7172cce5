// The card's hardware queues. Streams that share one wait for each other, but each takes host memory.
#pragma once

#include <cstddef>

namespace hayago::gpu {

// The environment variable that tells the driver their number.
inline constexpr const char* kQueuesVariable = "CUDA_DEVICE_MAX_CONNECTIONS";

// As many as suit a process of this much memory.
std::size_t queues_for(std::size_t memory_mib);

// The host memory that the driver takes for a card, with its queues.
std::size_t driver_mib();

}  // namespace hayago::gpu
