#include "kernels/cuda/queues.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string>

namespace hayago::gpu {
namespace {

constexpr std::size_t kDriverDefault = 8;
constexpr std::size_t kMostQueues = 32;
// Two playout batches and the network's, for one thread.
constexpr std::size_t kFewestQueues = 3;
// Leaves two thirds of the memory to all else.
constexpr std::size_t kMemoryMibPerQueue = 32;

// Measured on an H100 with driver 580, and rounded up.
constexpr std::size_t kContextMib = 64;
constexpr std::size_t kQueueMib = 11;

}  // namespace

std::size_t queues_for(std::size_t memory_mib) {
  return std::clamp(memory_mib / kMemoryMibPerQueue, kFewestQueues, kMostQueues);
}

std::size_t driver_mib() {
  const char* const value = std::getenv(kQueuesVariable);
  const std::string text = value != nullptr ? value : "";
  std::size_t queues = kDriverDefault;
  std::from_chars(text.data(), text.data() + text.size(), queues);
  return kContextMib + kQueueMib * std::min(queues, kMostQueues);
}

}  // namespace hayago::gpu
