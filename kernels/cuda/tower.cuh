// What the network's two kernels share. A block takes its boards through all layers: in shared memory if they
// fit there, and otherwise in slices.
//
// Along a row, the convolutions use Winograd's F(2, 3): a pair of neighbouring points takes four products
// where it would take six. Each product is summed in half precision, which takes half the registers, and
// which GeForce cards do twice as fast.
#pragma once

#include "kernels/cuda/board_features.cuh"
#include "kernels/cuda/network_layout.hpp"
#include "kernels/cuda/tensor_core.cuh"

// Each kernel's limit leaves a multiprocessor the registers for four playouts, which then run beside the
// network. Older toolkits cannot set one.
#ifdef __maxnreg__
#define HAYAGO_NETWORK_BOUNDS(shape, registers) __maxnreg__(registers)
#else
#define HAYAGO_NETWORK_BOUNDS(shape, registers) __launch_bounds__((shape).threads(), 1)
#endif

namespace hayago::gpu::network {

// From a pair's first chunk to that of the cell so many further on.
template <int kChannels>
__device__ constexpr int cell_start(int cell) {
  return cell * (kChannels / kChunkHalves) + (cell >> 1);
}

// Of the cells from the one before a pair to the one after it. The weights' factors are in network_batch.cpp.
__device__ __forceinline__ LeftTile left_factor(const LeftTile* cells, int product) {
  if (product == 0) return minus(cells[0], cells[2]);
  if (product == 1) return plus(cells[1], cells[2]);
  return minus(cells[product], cells[1]);
}

// Applies the layers, one after the other. All threads of the block take part in every call.
//
// A Multiplier has `kChannels` and `kShape`. Its `multiply(sums, inputs, row_chunks, steps)` adds a layer's
// products to a warp's `Sums`, which are [product][tile][chunk of outputs]. `inputs` is this lane's address
// for `load_left_tile` in the first step, tile and row of taps. `next_layer(steps)` follows a layer's last
// slice.
template <class Multiplier>
class Tower {
  static constexpr int kChannels = Multiplier::kChannels;

 public:
  __device__ Tower(Multiplier& multiplier, uint4* slice, const NetworkLaunch& launch, const Layout& layout)
      : multiplier_(multiplier), launch_(launch), layout_(layout), slice_(slice) {}

  __device__ __forceinline__ void convolve(const float* biases) {
    const int steps = (layer_ == 0 ? plane::kCount : kChannels) / kStepInputs;
    const int pair = pair_of(lane() % kTileRows, 0) - layout_.row_pairs;
    const uint4* inputs = slice_ + (pair * kPairChunks + lane() / kTileRows);
    for (int first = 0; first < layout_.pairs; first += layout_.slice_pairs) {
      if (layer_ == 0) {
        load_planes(first);
      } else if (is_sliced()) {
        load_slice(first);
      }
      Sums sums = start_sums(biases);
      multiplier_.multiply(sums, inputs, layout_.row_pairs * kPairChunks, steps);
      Results results = combine(sums);
      finish(results, first);
      __syncthreads();
      store(results, first);
      __syncthreads();
      if (is_sliced()) save_slice(first);
    }
    multiplier_.next_layer(steps);
    ++layer_;
  }

  // The last layer's output, for BoardFeatures.
  __device__ int row_cells() const { return 2 * layout_.row_pairs; }
  __device__ uint4 chunk(int cell, int index) const {
    return (is_sliced() ? output_of(layer_ - 1) : slice_)[cell_start<kChannels>(cell) + index];
  }

 private:
  static constexpr int kChunks = kChannels / kChunkHalves;
  static constexpr int kPairChunks = pair_chunks(kChannels);
  static constexpr int kTiles = Multiplier::kShape.tiles;
  static constexpr int kTeamWarps = Multiplier::kShape.team_warps;
  static constexpr int kWarpChunks = kChunks / kTeamWarps;

  using Sums = typename Multiplier::Sums;
  // The HalfSumTiles of the pairs' first cells, and of their second.
  using Results = std::array<std::array<uint4, kWarpChunks>, kTiles>;

  // A team's pairs are dealt out among its tiles in turn, so that neighbouring tiles can share their loads.
  __device__ static int pair_of(int row, int tile) {
    return (warp() / kTeamWarps * kTileRows + row) * kTiles + tile;
  }
  __device__ static int first_chunk() { return warp() % kTeamWarps * kWarpChunks; }

  __device__ bool is_sliced() const { return layout_.board_chunks > 0; }
  __device__ uint4* workspace() const {
    return launch_.workspace + static_cast<std::size_t>(board_in_batch()) * layout_.workspace_chunks();
  }
  __device__ uint4* output_of(int layer) const {
    return workspace() + (layout_.skip_chunks + layer % 2 * layout_.board_chunks);
  }

  // Pairs before the board count as beyond it.
  __device__ bool is_point(unsigned pair, int side) const {
    const int column = static_cast<int>(pair % layout_.row_pairs) * 2 + side;
    return (pair < static_cast<unsigned>(layout_.pairs)) & (column < launch_.size.width);
  }

  // This also writes the zeros around the board.
  __device__ void load_planes(int first) {
    for (int i = thread() - 2 * layout_.margin; i < 2 * (layout_.slice_pairs + layout_.margin);
         i += threads()) {
      const int cell = 2 * first + i;
      const int point = cell / row_cells() * launch_.size.width + cell % row_cells();
      const std::uint32_t planes =
          is_point(cell >> 1, cell & 1) ? launch_.inputs[position(launch_)].planes[point] : 0;
#pragma unroll
      for (int index = 0; index < kChunks; ++index)
        slice_[cell_start<kChannels>(i) + index] =
            index * kChunkHalves < plane::kCount ? spread_planes(planes, index) : uint4{};
    }
    __syncthreads();
  }

  __device__ void load_slice(int first) {
    const uint4* board = output_of(layer_ - 1);
    const int begin = -layout_.margin * kPairChunks;
    const int end = (layout_.slice_pairs + layout_.margin) * kPairChunks;
    // Stores would hold up the loads after them.
    constexpr int kUnderWay = 12;
    for (int i = begin + thread(); i < end; i += kUnderWay * threads()) {
      std::array<uint4, kUnderWay> chunks{};
#pragma unroll
      for (int j = 0; j < kUnderWay; ++j) {
        const int at = first * kPairChunks + i + j * threads();
        if (i + j * threads() < end && at >= 0 && at < layout_.board_chunks) chunks[j] = board[at];
      }
#pragma unroll
      for (int j = 0; j < kUnderWay; ++j) {
        if (i + j * threads() < end) slice_[i + j * threads()] = chunks[j];
      }
    }
    __syncthreads();
  }

  __device__ void save_slice(int first) {
    uint4* target = output_of(layer_) + first * kPairChunks;
    const int end = min(layout_.slice_pairs, layout_.pairs - first) * kPairChunks;
#pragma unroll 4
    for (int i = thread(); i < end; i += threads()) target[i] = slice_[i];
    __syncthreads();
  }

  // Product 1 goes into both cells of a pair, and so can carry the biases.
  __device__ __forceinline__ static Sums start_sums(const float* biases) {
    Sums sums{};
#pragma unroll
    for (int index = 0; index < kWarpChunks; ++index) {
      const auto* pairs = reinterpret_cast<const float2*>(biases + (first_chunk() + index) * kChunkHalves);
      const std::uint32_t bias = as_word(__float22half2_rn(pairs[lane() % 4]));
#pragma unroll
      for (int tile = 0; tile < kTiles; ++tile) sums[1][tile][index] = {bias, bias};
    }
    return sums;
  }

  __device__ __forceinline__ static Results combine(const Sums& sums) {
    Results results;
#pragma unroll
    for (int i = 0; i < kTiles * kWarpChunks; ++i) {
      const auto sum = [&](int product) { return sums[product][i % kTiles][i / kTiles]; };
      const uint4 outer{plus(sum(0).x, sum(2).x), plus(sum(0).y, sum(2).y), minus(sum(3).x, sum(2).x),
                        minus(sum(3).y, sum(2).y)};
      results[i % kTiles][i / kTiles] = plus(outer, {sum(1).x, sum(1).y, sum(1).x, sum(1).y});
    }
    return results;
  }

  // Each thread keeps its own results of the even layers in the workspace, and adds them two layers on.
  __device__ __forceinline__ void finish(Results& results, int first) const {
    constexpr int kCount = kTiles * kWarpChunks;
    uint4* skips = workspace() + (2 * first * kChunks + warp() * kCount * kWarpSize + lane());
    if (layer_ % 2 == 0 && layer_ > 0) {
#pragma unroll
      for (int i = 0; i < kCount; ++i) {
        uint4& result = results[i % kTiles][i / kTiles];
        result = plus(result, __ldcg(skips + i * kWarpSize));
      }
    }
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      uint4& result = results[i % kTiles][i / kTiles];
      result = {rectified(result.x), rectified(result.y), rectified(result.z), rectified(result.w)};
    }
    if (layer_ % 2 == 1) return;
#pragma unroll
    for (int i = 0; i < kCount; ++i) __stcg(skips + i * kWarpSize, results[i % kTiles][i / kTiles]);
  }

  __device__ __forceinline__ void store(const Results& results, int first) {
#pragma unroll
    for (int tile = 0; tile < kTiles; ++tile) {
      const auto store_cell = [&](int row, int side, std::uint32_t uint4::* word) {
        const int pair = pair_of(row, tile);
        const bool is_kept = is_point(first + pair, side);
        uint4* chunks = slice_ + (pair * kPairChunks + side * kChunks + first_chunk());
#pragma unroll
        for (int index = 0; index < kWarpChunks; ++index)
          reinterpret_cast<std::uint32_t*>(chunks + index)[lane() % 4] =
              is_kept ? results[tile][index].*word : 0;
      };
      store_cell(lane() / 4, 0, &uint4::x);
      store_cell(lane() / 4 + 8, 0, &uint4::y);
      store_cell(lane() / 4, 1, &uint4::z);
      store_cell(lane() / 4 + 8, 1, &uint4::w);
    }
  }

  Multiplier& multiplier_;
  const NetworkLaunch& launch_;
  const Layout& layout_;
  uint4* slice_;   // Its first pair, with a margin before it.
  int layer_ = 0;  // The next.
};

// `shared` has Layout::shared_bytes.
template <class Multiplier>
__device__ __forceinline__ void evaluate_boards(Multiplier& multiplier, uint4* shared,
                                                const NetworkLaunch& launch, const Layout& layout) {
  constexpr int kChannels = Multiplier::kChannels;
  using Features = BoardFeatures<kChannels>;
  static_assert(sizeof(typename Features::Shared) == feature_bytes(kChannels));
  auto* shared_features = reinterpret_cast<typename Features::Shared*>(shared);
  const int first_pair = layout.margin + static_cast<int>(threadIdx.y) * (layout.slice_pairs + layout.margin);
  uint4* slice =
      reinterpret_cast<uint4*>(shared_features + layout.boards) + first_pair * pair_chunks(kChannels);
  Tower tower(multiplier, slice, launch, layout);
  Features features(shared_features[threadIdx.y], launch);

  for (int layer = 0; layer <= 2 * launch.blocks; ++layer) tower.convolve(features.biases(layer, tower));
  features.write_output(tower);
}

}  // namespace hayago::gpu::network
