// What the network's two kernels are given.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime_api.h>

#include "kernels/board/portability.hpp"
#include "kernels/cuda/network_layout.hpp"
#include "kernels/network/batch.hpp"

namespace hayago::gpu {

// A convolution is a matrix product, taken in steps of 16 inputs and in groups of 16 outputs.
inline constexpr int kStepInputs = 16;
inline constexpr int kGroupOutputs = 16;

// Winograd's method takes so many products for a pair of points and a row of taps.
inline constexpr int kPairProducts = 4;
inline constexpr int kTapRows = 3;

// The general kernel asks for weights this many products before it uses them, also at the end of the last
// layer.
inline constexpr int kProductsAhead = 2;

struct NetworkLaunch {
  int channels = 0;
  int blocks = 0;
  std::uint64_t has_context = 0;  // Bit 0 for the stem, and bit i for the second layer of the i-th block.
  bool has_value_head = false;
  // Halves, as [layer][row of taps][step][product], and then in the order that the kernel reads them.
  const void* weights = nullptr;
  // All else, in the order of use: each layer's biases and context, the policy, the ownership, and each dense
  // layer's biases and weights.
  const float* floats = nullptr;
  BoardSize size;
  float size_feature = 0;
  // Host memory that the device reads and writes directly.
  const NetworkInput* inputs = nullptr;
  NetworkOutput* outputs = nullptr;
  int positions = 0;
  uint4* workspace = nullptr;  // Layout::workspace_chunks for each board of each block.
};

// Once for each card, which must be current. `shared_bytes` is the most that it gives a block.
cudaError_t prepare_network(int channels, int shared_bytes);
cudaError_t launch_network(const NetworkLaunch& launch, const network::Layout& layout, cudaStream_t stream);

// A multiprocessor holds from one large board to four small ones. The host sizes its work by this.
inline constexpr int kResidentPositions = 3;

// The kernel for compute capability 9.0. Other cards, widths and sizes use the general one.
inline constexpr int kHopperGeneration = 9;
inline constexpr int kHopperChannels = 96;
inline constexpr int kHopperBoardSize = 19;  // The longest side.

cudaError_t prepare_hopper_network(int shared_bytes);
cudaError_t launch_hopper_network(const NetworkLaunch& launch, const network::Layout& layout,
                                  cudaStream_t stream);

}  // namespace hayago::gpu
