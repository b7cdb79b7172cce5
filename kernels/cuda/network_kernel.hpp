// What the network's two kernels are given.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime_api.h>

#include "kernels/board/portability.hpp"
#include "kernels/network/batch.hpp"

namespace hayago::gpu {

// A convolution is a matrix product, taken in steps of 16 inputs of one tap and in groups of 16 outputs.
inline constexpr int kStepInputs = 16;
inline constexpr int kGroupOutputs = 16;

// What one lane needs for a step and a group: two RightTiles. Their columns are arranged so that the lane
// with place p ends up with the sums of the group's outputs 4p to 4p + 3, which it stores in one go.
struct alignas(16) LaneWeights {
  std::array<__half, 8> values;
};

// The kernel asks for weights this many steps before it uses them, also at the end of the last layer.
inline constexpr int kStepsAhead = 2;

struct NetworkLaunch {
  int channels = 0;
  int blocks = 0;
  std::uint64_t has_context = 0;  // Bit 0 for the stem, and bit i for the second layer of the i-th block.
  bool has_value_head = false;
  const void* weights = nullptr;  // LaneWeights, as [layer][tap][step][group][lane].
  // All else, in the order of use: each layer's biases and context, the policy, the ownership, and each dense
  // layer's biases and weights.
  const float* floats = nullptr;
  BoardSize size;
  float size_feature = 0;
  // Host memory that the device reads and writes directly.
  const NetworkInput* inputs = nullptr;
  NetworkOutput* outputs = nullptr;
  __half* activations = nullptr;  // [position][trunk or branch][point][channel]
};

cudaError_t launch_network(const NetworkLaunch& launch, int positions, cudaStream_t stream);

// On a multiprocessor of the current device, whose shared memory may hold only one or two.
cudaError_t resident_network_blocks(int channels, int& blocks);

// The kernel for compute capability 9.0. Other cards, widths and sizes use the general one.
inline constexpr int kHopperGeneration = 9;
inline constexpr int kHopperChannels = 96;
inline constexpr int kHopperBoardSize = 19;  // The longest side.

// Once for each card, which must be current.
cudaError_t prepare_hopper_network();

// The weights are halves, as [layer][tap][eight inputs][output][input]. It needs no activations.
cudaError_t launch_hopper_network(const NetworkLaunch& launch, int positions, cudaStream_t stream);

}  // namespace hayago::gpu
