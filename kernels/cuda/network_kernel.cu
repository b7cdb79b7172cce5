// The network on any card. A warp multiplies by its own instructions, and reads its weights through the
// cache.
#include "kernels/cuda/tower.cuh"

namespace hayago::gpu {
namespace network {
namespace {

// See Tower.
template <int kWidth>
class WarpMultiplier {
 public:
  static constexpr int kChannels = kWidth;
  static constexpr BlockShape kShape = kGeneralShape;
  static constexpr int kTiles = kShape.tiles;
  static constexpr int kGroups = kChannels / kGroupOutputs / kShape.team_warps;
  using Sums = std::array<std::array<std::array<HalfSumTile, 2 * kGroups>, kTiles>, kPairProducts>;

  __device__ explicit WarpMultiplier(const void* weights)
      : weights_(static_cast<const uint4*>(weights) +
                 (warp() % kShape.team_warps * kGroups * kWarpSize + lane())) {}

  __device__ __forceinline__ void multiply(Sums& sums, const uint4* inputs, int row_chunks, int steps) const {
    std::array<Weights, kProductsAhead> ahead;
#pragma unroll
    for (int product = 0; product < kProductsAhead; ++product)
      ahead[product] = load_weights(weights_, product);

    const uint4* weights = weights_;
#pragma unroll 1
    for (int row = 0; row < kTapRows; ++row, inputs += row_chunks) {
#pragma unroll 1
      for (int step = 0; step < steps; ++step, weights += kPairProducts * kProductWeights) {
        std::array<LeftTile, 2 * kTiles + 2> cells;
#pragma unroll
        for (int i = 0; i < 2 * kTiles + 2; ++i)
          cells[i] = load_left_tile(inputs + (cell_start<kChannels>(i - 1) + 2 * step));
#pragma unroll
        for (int product = 0; product < kPairProducts; ++product) {
          Weights& right = ahead[product % kProductsAhead];
#pragma unroll
          for (int tile = 0; tile < kTiles; ++tile) {
            const LeftTile left = left_factor(&cells[2 * tile], product);
#pragma unroll
            for (int group = 0; group < kGroups; ++group) {
              multiply_add(sums[product][tile][2 * group], left, {right[group].x, right[group].y});
              multiply_add(sums[product][tile][2 * group + 1], left, {right[group].z, right[group].w});
            }
          }
          right = load_weights(weights, product + kProductsAhead);
        }
      }
    }
  }

  __device__ void next_layer(int steps) { weights_ += kTapRows * steps * kPairProducts * kProductWeights; }

 private:
  static constexpr int kProductWeights = kChannels / kGroupOutputs * kWarpSize;
  using Weights = std::array<uint4, kGroups>;

  __device__ __forceinline__ static Weights load_weights(const uint4* first, int product) {
    Weights weights;
#pragma unroll
    for (int group = 0; group < kGroups; ++group)
      weights[group] = __ldg(first + (product * kProductWeights + group * kWarpSize));
    return weights;
  }

  const uint4* weights_;  // This lane's first in the next layer.
};

constexpr int kRegisters = 224;

template <int kChannels>
__global__ HAYAGO_NETWORK_BOUNDS(kGeneralShape,
                                 kRegisters) void evaluate(const __grid_constant__ NetworkLaunch launch,
                                                           const __grid_constant__ Layout layout) {
  extern __shared__ uint4 shared[];
  WarpMultiplier<kChannels> multiplier(launch.weights);
  evaluate_boards(multiplier, shared, launch, layout);
}

auto kernel_for(int channels) {
  static_assert(Network::kChannels == std::array{32, 64, 96});
  if (channels == 32) return evaluate<32>;
  return channels == 64 ? evaluate<64> : evaluate<96>;
}

}  // namespace
}  // namespace network

cudaError_t prepare_network(int channels, int shared_bytes) {
  return cudaFuncSetAttribute(network::kernel_for(channels), cudaFuncAttributeMaxDynamicSharedMemorySize,
                              shared_bytes);
}

cudaError_t launch_network(const NetworkLaunch& launch, const network::Layout& layout, cudaStream_t stream) {
  const cudaLaunchConfig_t config{.gridDim = dim3(layout.blocks(launch.positions)),
                                  .blockDim = dim3(layout.board_threads, layout.boards),
                                  .dynamicSmemBytes = static_cast<std::size_t>(layout.shared_bytes),
                                  .stream = stream};
  return cudaLaunchKernelEx(&config, network::kernel_for(launch.channels), launch, layout);
}

}  // namespace hayago::gpu
