// How a cap on the memory is shared out.
#pragma once

#include <algorithm>
#include <cstddef>

namespace hayago {

inline constexpr std::size_t kMebibyte = 1 << 20;

// What is left of a cap on the whole process once the devices are open.
inline std::size_t memory_beside_driver(std::size_t memory_mib, std::size_t driver_mib) {
  // Where the cap cannot be kept, a tree that is large enough to play with is worth more than a near miss.
  constexpr std::size_t kLeastMib = 48;
  return std::max(memory_mib - std::min(memory_mib, driver_mib), std::min(memory_mib, kLeastMib));
}

// What that leaves for nodes, after the patterns' tables, the network and the flights.
inline std::size_t node_bytes(std::size_t memory_mib) {
  constexpr std::size_t kReserveMib = 64;
  return memory_mib * kMebibyte - std::min(kReserveMib * kMebibyte, memory_mib * kMebibyte / 2);
}

// The part of that for the network's cache, where there is one.
inline std::size_t cache_bytes(std::size_t bytes_for_nodes) { return bytes_for_nodes / 8; }

}  // namespace hayago
