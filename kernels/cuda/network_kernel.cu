// One board per block, through all layers. Playouts keep the card full, so each further launch would queue
// for room again. A board outgrows shared memory, and passes through it in slices.
#include "kernels/cuda/board_features.cuh"
#include "kernels/cuda/network_kernel.hpp"
#include "kernels/cuda/tensor_core.cuh"
#include "kernels/network/network.hpp"

namespace hayago::gpu {
namespace network {
namespace {

// Four warps. In a convolution they take two halves of a slice's points, times two halves of the outputs.
constexpr int kThreads = 4 * kWarpSize;
constexpr int kTilePoints = 16;
constexpr int kWarpTiles = 4;
constexpr int kSlicePoints = 2 * kWarpTiles * kTilePoints;

// On a multiprocessor. It leaves a thread the registers for its sums.
constexpr int kMostResidentBlocks = 3;

constexpr int kMargin = kMaxBoardSize + 1;  // From a point to its farthest neighbour.

__device__ __forceinline__ std::uint32_t rectified_pair(float low, float high) {
  const __half2_raw pair = rectify(low, high);
  return pair.x | std::uint32_t{pair.y} << 16;
}

// A slice's points with their neighbours, and a row of zeros that stands for all that lies beyond the edge.
template <int kChannels>
struct Slice {
  static constexpr int kZeros = kSlicePoints + 2 * kMargin;
  // The spare chunk puts eight consecutive rows in different banks.
  using Row = std::array<uint4, kChannels / kChunkHalves + 1>;

  std::array<Row, kZeros + 1> rows;
};

// Sources of a convolution. Each gives eight channels of a point at a time.
struct InputPlanes {
  static constexpr int kInputs = plane::kCount;
  const std::uint32_t* words;

  __device__ uint4 chunk(int point, int index) const { return spread_planes(words[point], index); }
};

template <int kChannels>
struct Activations {
  static constexpr int kInputs = kChannels;
  __half* values;

  __device__ __half* at(int point, int channel) const { return values + (point * kChannels + channel); }
  __device__ FourHalves& four(int point, int channel) const {
    return *reinterpret_cast<FourHalves*>(at(point, channel));
  }
  __device__ uint4 chunk(int point, int index) const {
    return *reinterpret_cast<const uint4*>(at(point, index * kChunkHalves));
  }
};

// Applies the layers, one after the other. All threads of the block take part in every call.
template <int kChannels>
class Tower {
 public:
  __device__ Tower(Slice<kChannels>& slice, const NetworkLaunch& launch)
      : slice_(slice),
        width_(launch.size.width),
        points_(launch.size.points()),
        weights_(static_cast<const uint4*>(launch.weights) + (first_group() * kWarpSize + lane())) {
    if (thread() < kChannels / kChunkHalves) slice.rows[slice.kZeros][thread()] = {};
  }

  template <bool kAddsTarget, class Source>
  __device__ __forceinline__ void convolve(Source source, const float* biases,
                                           Activations<kChannels> target) {
    constexpr int kTapSteps = Source::kInputs / kStepInputs;
    for (int first = 0; first < points_; first += kSlicePoints) {
      load_slice(source, first);
      __syncthreads();
      if (first + first_in_slice() < points_) {
        Sums sums{};
        multiply<kTapSteps>(first, sums);
        store<kAddsTarget>(first, sums, biases, target);
      }
      __syncthreads();
    }
    weights_ += Convolution::kTaps * kTapSteps * kStepWeights;
  }

 private:
  static constexpr int kWarpGroups = kChannels / kGroupOutputs / 2;
  static constexpr int kStepWeights = 2 * kWarpGroups * kWarpSize;
  using StepWeights = std::array<uint4, kWarpGroups>;
  using Sums = std::array<std::array<std::array<SumTile, 2>, kWarpGroups>, kWarpTiles>;

  __device__ static int first_in_slice() { return warp() / 2 * kWarpTiles * kTilePoints; }
  __device__ static int first_group() { return warp() % 2 * kWarpGroups; }

  template <class Source>
  __device__ __forceinline__ void load_slice(Source source, int first) {
    constexpr int kChunks = Source::kInputs / kChunkHalves;
    const int begin = max(first - width_ - 1, 0);
    const int end = min(first + kSlicePoints + width_ + 1, points_);
#pragma unroll 8
    for (int i = begin * kChunks + thread(); i < end * kChunks; i += kThreads)
      slice_.rows[i / kChunks - first + kMargin][i % kChunks] = source.chunk(i / kChunks, i % kChunks);
  }

  __device__ __forceinline__ static StepWeights step_weights(const uint4* first, int step) {
    StepWeights weights;
#pragma unroll
    for (int group = 0; group < kWarpGroups; ++group)
      weights[group] = __ldg(first + (step * kStepWeights + group * kWarpSize));
    return weights;
  }

  // Bit `tap` is set if the point is on the board and has a neighbour there.
  __device__ __forceinline__ unsigned taps_on_board(int point) const {
    unsigned taps = point < points_ ? 0b111'111'111 : 0;
    if (point < width_) taps &= 0b111'111'000;
    if (point >= points_ - width_) taps &= 0b000'111'111;
    if (point % width_ == 0) taps &= 0b110'110'110;
    if (point % width_ == width_ - 1) taps &= 0b011'011'011;
    return taps;
  }

  template <int kTapSteps>
  __device__ __forceinline__ void multiply(int first, Sums& sums) const {
    static_assert(kTapSteps % kStepsAhead == 0);
    std::array<StepWeights, kStepsAhead> ahead;
#pragma unroll
    for (int step = 0; step < kStepsAhead; ++step) ahead[step] = step_weights(weights_, step);

    const int in_slice = first_in_slice() + lane() % kTilePoints;
    std::array<unsigned, kWarpTiles> taps;
#pragma unroll
    for (int tile = 0; tile < kWarpTiles; ++tile)
      taps[tile] = taps_on_board(first + in_slice + tile * kTilePoints);

    const uint4* tap_weights = weights_;
#pragma unroll 1
    for (int tap = 0; tap < Convolution::kTaps; ++tap, tap_weights += kTapSteps * kStepWeights) {
      const int neighbour = kMargin + in_slice + (tap / 3 - 1) * width_ + tap % 3 - 1;
#pragma unroll
      for (int step = 0; step < kTapSteps; ++step) {
        StepWeights& weights = ahead[step % kStepsAhead];
#pragma unroll
        for (int tile = 0; tile < kWarpTiles; ++tile) {
          const int row = (taps[tile] >> tap & 1) != 0 ? neighbour + tile * kTilePoints : slice_.kZeros;
          const LeftTile left = load_left_tile(&slice_.rows[row][2 * step + lane() / kTilePoints]);
#pragma unroll
          for (int group = 0; group < kWarpGroups; ++group) {
            multiply_add(sums[tile][group][0], left, {weights[group].x, weights[group].y});
            multiply_add(sums[tile][group][1], left, {weights[group].z, weights[group].w});
          }
        }
        weights = step_weights(tap_weights, step + kStepsAhead);
      }
    }
  }

  template <bool kAddsTarget>
  __device__ __forceinline__ void store(int first, const Sums& sums, const float* biases,
                                        Activations<kChannels> target) const {
    // A lane has two rows of each tile, half a tile apart.
    constexpr int kRows = 2 * kWarpTiles;
    const auto point = [&](int row) {
      return first + first_in_slice() + row * (kTilePoints / 2) + lane() / 4;
    };
#pragma unroll
    for (int group = 0; group < kWarpGroups; ++group) {
      const int channel = (first_group() + group) * kGroupOutputs + lane() % 4 * 4;
      const float4 bias = *reinterpret_cast<const float4*>(biases + channel);
      // All loads come before the stores, so that they are under way together.
      std::array<FourHalves, kRows> olds{};
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
        if (kAddsTarget && point(row) < points_) olds[row] = target.four(point(row), channel);
      }
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
        const auto& [low, high] = sums[row / 2][group];
        const float4 sum =
            row % 2 == 0 ? float4{low.x, low.y, high.x, high.y} : float4{low.z, low.w, high.z, high.w};
        const float4 old = kAddsTarget ? widen(olds[row]) : float4{};
        const FourHalves result{rectified_pair(sum.x + bias.x + old.x, sum.y + bias.y + old.y),
                                rectified_pair(sum.z + bias.z + old.z, sum.w + bias.w + old.w)};
        if (point(row) < points_) target.four(point(row), channel) = result;
      }
    }
  }

  Slice<kChannels>& slice_;
  int width_;
  int points_;
  const uint4* weights_;  // This lane's first in the next layer.
};

template <int kChannels>
__global__ __launch_bounds__(kThreads, kMostResidentBlocks) void evaluate(
    const __grid_constant__ NetworkLaunch launch) {
  using Features = BoardFeatures<kChannels, kThreads>;
  __shared__ Slice<kChannels> slice;
  __shared__ typename Features::Shared shared_features;
  const std::size_t board_values = static_cast<std::size_t>(launch.size.points()) * kChannels;
  const Activations<kChannels> trunk{launch.activations + 2 * board_values * blockIdx.x};
  const Activations<kChannels> branch{trunk.values + board_values};

  const NetworkInput& input = launch.inputs[blockIdx.x];
  Tower<kChannels> tower(slice, launch);
  Features features(shared_features, launch, input);

  tower.template convolve<false>(InputPlanes{input.planes.data()}, features.stem_biases(), trunk);
  for (int block = 1; block <= launch.blocks; ++block) {
    tower.template convolve<false>(trunk, features.biases(), branch);
    tower.template convolve<true>(branch, features.closing_biases(block, branch), trunk);
  }
  features.write_output(trunk, launch.outputs[blockIdx.x]);
}

auto kernel_for(int channels) {
  static_assert(Network::kChannels == std::array{32, 64, 96});
  if (channels == 32) return evaluate<32>;
  return channels == 64 ? evaluate<64> : evaluate<96>;
}

}  // namespace
}  // namespace network

cudaError_t launch_network(const NetworkLaunch& launch, int positions, cudaStream_t stream) {
  const cudaLaunchConfig_t config{
      .gridDim = dim3(positions), .blockDim = dim3(network::kThreads), .stream = stream};
  return cudaLaunchKernelEx(&config, network::kernel_for(launch.channels), launch);
}

cudaError_t resident_network_blocks(int channels, int& blocks) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, network::kernel_for(channels),
                                                       network::kThreads, 0);
}

}  // namespace hayago::gpu
