// Convolutions on any card. A tile's inputs pass through shared memory a slab at a time, and each lane reads
// its weights straight into registers.
#include <cuda_pipeline_primitives.h>

#include "kernels/cuda/outside/sums.cuh"
#include "kernels/cuda/tensor_core.cuh"

namespace hayago::gpu::steps {
namespace {

// Four warps take two halves of a tile, times two slabs of outputs.
constexpr int kThreads = 4 * kWarpSize;
constexpr int kColumns = 2 * kSlabChannels;
constexpr int kTileRows = 16;
constexpr int kWarpTiles = Cells::kTile / 2 / kTileRows;
constexpr int kResidentBlocks = 2;

using Sums = WarpSums<kWarpTiles, kTileRows, 1>;

template <int kSide>
struct Slab {
  static constexpr int kMargin = kSide == 1 ? 0 : Cells::kMargin;
  static constexpr int kCells = Cells::kTile + 2 * kMargin;

  // Cards before compute capability 8.0 copy at once.
  __device__ __forceinline__ void fetch(const Chunk* first_cell, int room) {
#pragma unroll
    for (int i = 0; i < kSlabChunks * kCells / kThreads; ++i) {
      const int chunk = (i * kThreads + thread()) / kCells;
      const int cell = (i * kThreads + thread()) % kCells;
      __pipeline_memcpy_async(&chunks[chunk][cell], first_cell + (chunk * room + cell - kMargin),
                              sizeof(Chunk));
    }
    __pipeline_commit();
  }

  std::array<std::array<Chunk, kCells>, kSlabChunks> chunks;
};

// A lane's weights, which it asks for one tap before it needs them.
class WeightStream {
 public:
  using Tap = std::array<uint4, kSlabChunks>;
  static constexpr int kTapChunks = kSlabChunks * kWarpSize;

  __device__ explicit WeightStream(const Chunk* first) : next_(first + lane()) { take(); }

  __device__ __forceinline__ Tap take() {
    const Tap tap = ahead_;
#pragma unroll
    for (int group = 0; group < kSlabChunks; ++group) ahead_[group] = __ldg(next_ + group * kWarpSize);
    next_ += kTapChunks;
    return tap;
  }

 private:
  const Chunk* next_;
  Tap ahead_{};
};

// GeForce cards multiply twice as fast into half precision. That is exact enough for one row of taps, whose
// sums then join the others in single precision.
template <int kSide>
__device__ __forceinline__ void multiply_row(const Slab<kSide>& slab, int first, WeightStream& weights,
                                             Sums& sums) {
  std::array<std::array<HalfSumTile, kSlabChunks>, kWarpTiles> partial{};
#pragma unroll
  for (int column = 0; column < kSide; ++column) {
    const WeightStream::Tap tap = weights.take();
#pragma unroll
    for (int tile = 0; tile < kWarpTiles; ++tile) {
      const int cell = first + column + tile * kTileRows + lane() % kTileRows;
      const LeftTile low = load_left_tile(&slab.chunks[lane() / kTileRows][cell]);
      const LeftTile high = load_left_tile(&slab.chunks[2 + lane() / kTileRows][cell]);
#pragma unroll
      for (int group = 0; group < kSlabChunks; ++group) {
        multiply_add(partial[tile][group], low, {tap[group].x, tap[group].y});
        multiply_add(partial[tile][group], high, {tap[group].z, tap[group].w});
      }
    }
  }
#pragma unroll
  for (int tile = 0; tile < kWarpTiles; ++tile) {
#pragma unroll
    for (int group = 0; group < kSlabChunks; ++group) {
      const float2 upper = unpack(partial[tile][group].x);
      const float2 lower = unpack(partial[tile][group].y);
      SumTile& sum = sums.tiles[tile][group];
      sum = {sum.x + upper.x, sum.y + upper.y, sum.z + lower.x, sum.w + lower.y};
    }
  }
}

template <int kSide>
__global__ __launch_bounds__(kThreads, kResidentBlocks) void convolve(const __grid_constant__ Convolve step,
                                                                      const __grid_constant__ Cells cells) {
  __shared__ std::array<Slab<kSide>, 2> slabs;
  __shared__ BlockFinish<kColumns> finish;
  const int first_cell = cells.first_of_tile(static_cast<int>(blockIdx.y));
  const int in_tile = warp() / 2 * kWarpTiles * kTileRows;
  const int output_slab = static_cast<int>(blockIdx.x) * 2 + warp() % 2;
  const bool has_outputs = output_slab * kSlabChannels < step.outputs;

  slabs[0].fetch(cells.at(step.source) + first_cell, cells.room);
  finish.load(step, static_cast<int>(blockIdx.x) * kColumns);
  WeightStream weights(
      step.weights + (has_outputs ? output_slab * step.slabs * kSide * kSide * WeightStream::kTapChunks : 0));
  Sums sums(step, cells, first_cell + in_tile, output_slab * kSlabChannels);
#pragma unroll 1
  for (int slab = 0; slab < step.slabs; ++slab) {
    __pipeline_wait_prior(0);
    __syncthreads();
    if (slab + 1 < step.slabs)
      slabs[(slab + 1) % 2].fetch(
          cells.at(step.source) + ((slab + 1) * kSlabChunks * cells.room + first_cell), cells.room);
#pragma unroll 1
    for (int row = -kSide / 2; has_outputs && row <= kSide / 2; ++row)
      multiply_row(slabs[slab % 2], Slab<kSide>::kMargin + in_tile + row * cells.pitch() - kSide / 2, weights,
                   sums);
  }
  sums.store(finish);
}

}  // namespace

cudaError_t launch(const Convolve& step, const Cells& cells, cudaStream_t stream) {
  return launch_kernel(step.side == 1 ? convolve<1> : convolve<3>,
                       dim3((step.outputs + kColumns - 1) / kColumns, cells.tiles()), kThreads, 0, stream,
                       step, cells);
}

}  // namespace hayago::gpu::steps
