// The card's hardware queues. Streams that share one wait for each other, but each takes host memory.
#pragma once

#include <cstddef>

namespace hayago::gpu {

// Asks the driver for as many as suit a process of this much memory, unless the user has set their number.
// It changes the environment, so call it before any thread starts.
void choose_queues(std::size_t memory_mib);

// The host memory that the driver takes for a card, with its queues.
std::size_t driver_mib();

}  // namespace hayago::gpu
