// The network on Hopper cards. A board stays in its block's shared memory through all layers, and the copy
// engine streams the weights past it.
#include "kernels/cuda/board_features.cuh"
#include "kernels/cuda/network_kernel.hpp"
#include "kernels/cuda/warpgroup.cuh"

namespace hayago::gpu {
namespace hopper {
namespace {

using network::FourHalves;
using network::kChunkHalves;
using network::lane;
using network::thread;

constexpr int kChannels = kHopperChannels;
static_assert(kChannels == warpgroup::kTileColumns);
constexpr int kChunks = kChannels / kChunkHalves;

// With two tiles a warpgroup, the sums of a whole layer fit in registers, so it can overwrite its input.
constexpr int kTiles = 2;
constexpr int kGroupCells = kTiles * warpgroup::kTileRows;

// Each row of the board ends in a cell of zeros, so a neighbour is always a fixed number of cells away.
constexpr int cells_of(BoardSize size) { return size.height * (size.width + 1); }
constexpr int kMargin = kHopperBoardSize + 2;

// Weights arrive in portions of one tap, or of three in the stem.
using Portion = std::array<std::array<uint4, kChannels>, kChunks>;
constexpr int kPortionSteps = kChannels / kStepInputs;
constexpr int kSlots = 3;

template <int kGroups>
struct Shared {
  using Features = network::BoardFeatures<kChannels, kGroups * warpgroup::kThreads>;
  // Odd, which puts a point's chunks in different banks.
  static constexpr int kCells = kGroups * kGroupCells + 2 * kMargin + 1;

  std::array<CopySlot<Portion>, kSlots> slots;
  std::array<std::array<uint4, kCells>, kChunks> board;
  typename Features::Shared features;
  alignas(16) std::array<float, kChannels> biases;
};

// Applies the layers, one after the other. All threads of the block take part in every call.
template <int kGroups>
class Tower {
 public:
  __device__ Tower(Shared<kGroups>& shared, const NetworkLaunch& launch)
      : shared_(shared),
        size_(launch.size),
        weights_(static_cast<const Portion*>(launch.weights)),
        portions_(Convolution::kTaps * plane::kCount / kChannels + 2 * launch.blocks * Convolution::kTaps),
        // The shuffle tells the compiler that a warp agrees on it.
        first_cell_(__shfl_sync(~0U, thread() / warpgroup::kThreads, 0) * kGroupCells) {
    if (thread() != 0) return;
    for (CopySlot<Portion>& slot : shared.slots) slot.prepare();
    for (int portion = 0; portion < kSlots - 1; ++portion) fetch(portion);
  }

  __device__ void load(const NetworkInput& input) {
    const bool has_point = thread() < size_.points();
    const std::uint32_t planes = has_point ? input.planes[thread()] : 0;
    for (auto& chunk : shared_.board) {
      for (int cell = thread(); cell < Shared<kGroups>::kCells; cell += kThreads) chunk[cell] = {};
    }
    __syncthreads();
    for (int chunk = 0; has_point && chunk < plane::kCount / kChunkHalves; ++chunk)
      shared_.board[chunk][kMargin + thread() + thread() / size_.width] =
          network::spread_planes(planes, chunk);
    publish_stores();
    __syncthreads();
  }

  // With `kOpensBlock`, the input that it overwrites becomes the start of the next layer's sums.
  template <int kInputs, bool kOpensBlock>
  __device__ __forceinline__ void convolve(const float* biases) {
    if (thread() < kChannels) shared_.biases[thread()] = biases[thread()];
    multiply<kInputs>();
#pragma unroll
    for (int tile = 0; tile < kTiles; ++tile) store<kOpensBlock>(tile);
    publish_stores();
    __syncthreads();
  }

  __device__ FourHalves four(int point, int channel) const {
    const uint4& chunk = shared_.board[channel / kChunkHalves][kMargin + point + point / size_.width];
    return reinterpret_cast<const FourHalves*>(&chunk)[channel / 4 % 2];
  }

 private:
  static constexpr int kThreads = kGroups * warpgroup::kThreads;

  __device__ void fetch(int portion) {
    if (portion < portions_) shared_.slots[portion % kSlots].fetch(weights_ + portion);
  }

  template <int kInputs>
  __device__ __forceinline__ void multiply() {
    constexpr int kTapSteps = kInputs / kStepInputs;
    for (warpgroup::Sums& sums : sums_) warpgroup::pin(sums);
#pragma unroll 1
    for (int first_tap = 0; first_tap < Convolution::kTaps; first_tap += kPortionSteps / kTapSteps) {
      const Portion& weights = shared_.slots[portion_ % kSlots].await(portion_ / kSlots);
      const int first = kMargin + first_cell_ + (first_tap / 3 - 1) * (size_.width + 1) + first_tap % 3 - 1;
      const std::uint64_t left =
          warpgroup::describe_factor(&shared_.board[0][first], Shared<kGroups>::kCells);
      const std::uint64_t right = warpgroup::describe_factor(weights[0].data(), kChannels);
      warpgroup::begin_products();
#pragma unroll
      for (int step = 0; step < kPortionSteps; ++step) {
        // A description's low bits count chunks.
        const int shift = step / kTapSteps + step % kTapSteps * 2 * Shared<kGroups>::kCells;
#pragma unroll
        for (int tile = 0; tile < kTiles; ++tile) {
          warpgroup::multiply_add(sums_[tile], left + (shift + tile * warpgroup::kTileRows),
                                  right + static_cast<std::uint64_t>(step) * 2 * kChannels);
        }
      }
      warpgroup::end_products();
      // Once all have finished the portion before, its slot is free.
      warpgroup::wait_for_products<1>();
      __syncthreads();
      if (thread() == 0) fetch(portion_ + kSlots - 1);
      ++portion_;
    }
    warpgroup::wait_for_products<0>();
    for (warpgroup::Sums& sums : sums_) warpgroup::pin(sums);
    __syncthreads();
  }

  template <bool kOpensBlock>
  __device__ __forceinline__ void store(int tile) {
    const int cell = first_cell_ + tile * warpgroup::kTileRows + network::warp() % 4 * 16 + lane() / 4;
    const auto is_point = [&](int at) {
      return at < cells_of(size_) && at % (size_.width + 1) != size_.width;
    };
    const std::array is_kept{is_point(cell), is_point(cell + 8)};
#pragma unroll
    for (int chunk = 0; chunk < kChunks; ++chunk) {
      const float2 bias = reinterpret_cast<const float2*>(&shared_.biases[chunk * kChunkHalves])[lane() % 4];
      const auto exchange = [&](int half, float& low, float& high) {
        __half2& pair =
            reinterpret_cast<__half2*>(&shared_.board[chunk][kMargin + cell + 8 * half])[lane() % 4];
        const float2 start = kOpensBlock ? __half22float2(pair) : float2{};
        if (is_kept[half]) pair = network::rectify(low + bias.x, high + bias.y);
        low = start.x;
        high = start.y;
      };
      float4& sum = sums_[tile][chunk];
      exchange(0, sum.x, sum.y);
      exchange(1, sum.z, sum.w);
    }
  }

  Shared<kGroups>& shared_;
  BoardSize size_;
  const Portion* weights_;
  int portions_;
  int first_cell_;
  int portion_ = 0;  // The next to be used.
  std::array<warpgroup::Sums, kTiles> sums_{};
};

template <int kGroups>
__global__ __launch_bounds__(kGroups* warpgroup::kThreads,
                             1) void evaluate(const __grid_constant__ NetworkLaunch launch) {
  extern __shared__ __align__(128) uint4 memory[];
  auto& shared = *reinterpret_cast<Shared<kGroups>*>(memory);
  const NetworkInput& input = launch.inputs[blockIdx.x];
  Tower<kGroups> tower(shared, launch);
  tower.load(input);
  typename Shared<kGroups>::Features features(shared.features, launch, input);

  tower.template convolve<plane::kCount, false>(features.stem_biases());
  for (int block = 1; block <= launch.blocks; ++block) {
    tower.template convolve<kChannels, true>(features.biases());
    tower.template convolve<kChannels, false>(features.closing_biases(block, tower));
  }
  features.write_output(tower, launch.outputs[blockIdx.x]);
}

struct Variant {
  void (*kernel)(NetworkLaunch);
  int shared_bytes;
};

// By the number of warpgroups, from one.
constexpr std::array kVariants{Variant{evaluate<1>, sizeof(Shared<1>)},
                               Variant{evaluate<2>, sizeof(Shared<2>)},
                               Variant{evaluate<3>, sizeof(Shared<3>)}};
static_assert(cells_of(kHopperBoardSize) <= kVariants.size() * kGroupCells);

}  // namespace
}  // namespace hopper

cudaError_t prepare_hopper_network() {
  for (const auto& [kernel, bytes] : hopper::kVariants) {
    const cudaError_t status =
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    if (status != cudaSuccess) return status;
  }
  return cudaSuccess;
}

cudaError_t launch_hopper_network(const NetworkLaunch& launch, int positions, cudaStream_t stream) {
  const int groups = (hopper::cells_of(launch.size) - 1) / hopper::kGroupCells + 1;
  const auto& [kernel, bytes] = hopper::kVariants[groups - 1];
  const cudaLaunchConfig_t config{.gridDim = dim3(positions),
                                  .blockDim = dim3(groups * warpgroup::kThreads),
                                  .dynamicSmemBytes = static_cast<std::size_t>(bytes),
                                  .stream = stream};
  return cudaLaunchKernelEx(&config, kernel, launch);
}

}  // namespace hayago::gpu
