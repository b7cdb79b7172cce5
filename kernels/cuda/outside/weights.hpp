// An outside network's weights in a card's memory, and the launches that use them.
#pragma once

#include <variant>

#include "kernels/cuda/outside/launches.hpp"
#include "kernels/cuda/runtime.hpp"

namespace hayago::gpu::steps {

using Step = std::variant<Unfold, Convolve, Pool, Normalise, Attend, Heads>;

struct Uploaded {
  std::vector<Step> steps;   // The first and the last still lack their host memory.
  int workspace_chunks = 0;  // Of all tensors, for one cell.
  std::vector<DeviceArray<std::byte>> memory;
};

// To the current card.
Uploaded upload(const outside::Program& program, bool is_for_hopper);

}  // namespace hayago::gpu::steps
