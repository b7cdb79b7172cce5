// The network's kernel for compute capability 9.0. Other cards, widths and sizes use network_kernel.hpp.
#pragma once

#include "kernels/cuda/network_kernel.hpp"

namespace hayago::gpu {

inline constexpr int kHopperGeneration = 9;
inline constexpr int kHopperChannels = 96;
inline constexpr int kHopperBoardSize = 19;  // The longest side.

// Once for each card, which must be current.
cudaError_t prepare_hopper_network();

// The weights are halves, as [layer][tap][eight inputs][output][input]. It needs no activations.
cudaError_t launch_hopper_network(const NetworkLaunch& launch, int positions, cudaStream_t stream);

}  // namespace hayago::gpu
