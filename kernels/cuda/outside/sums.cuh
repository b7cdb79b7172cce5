// A warp's part of a convolution's sums: where they start, and what becomes of them. Both kernels use it.
#pragma once

#include "kernels/cuda/outside/chunks.cuh"

namespace hayago::gpu::steps {

// The Finish of a block's outputs, fetched early so that the end of the block need not wait for it.
template <int kColumns>
struct alignas(16) BlockFinish {
  // The block must synchronise before the first use.
  __device__ void load(const Convolve& step, int first_output) {
    if (step.finished == kNoTensor || thread() >= kColumns || first_output + thread() >= step.outputs) return;
    scales[thread()] = step.finish.scales[first_output + thread()];
    biases[thread()] = step.finish.biases[first_output + thread()];
  }

  __device__ ChunkFinish of(int chunk) const {
    constexpr int kChunks = kColumns / kChunkChannels;
    return {eight_of(scales.data(), chunk % kChunks), eight_of(biases.data(), chunk % kChunks)};
  }

  std::array<float, kColumns> scales;
  std::array<float, kColumns> biases;
};

// kTiles tiles of 16 cells, which start kDistance apart, by kSlabs slabs of outputs. A lane has two cells of
// each tile, and one chunk of each slab: see output_of_column.
template <int kTiles, int kDistance, int kSlabs>
class WarpSums {
 public:
  // The sums start from the addend, whose loads thereby overlap those of the first factors.
  __device__ __forceinline__ WarpSums(const Convolve& step, const Cells& cells, int first_cell,
                                      int first_output)
      : step_(step),
        cells_(cells),
        first_cell_(first_cell + lane() / 4),
        first_chunk_(first_output / kChunkChannels + lane() % 4) {
    // All loads come before the first use, so that they are under way together.
    std::array<std::array<Chunk, kRows>, kSlabs> starts{};
    if (step.addend != kNoTensor) {
#pragma unroll
      for (int i = 0; i < kSlabs * kRows; ++i) {
        const int slab = i / kRows;
        starts[slab][i % kRows] = cells.at(step.addend)[place(is_output(slab) ? chunk(slab) : 0, i % kRows)];
      }
    }
    points_ = find_points();
#pragma unroll
    for (int i = 0; i < kSlabs * kRows; ++i) {
      const Eight start = unpack(starts[i / kRows][i % kRows]);
#pragma unroll
      for (int channel = 0; channel < kChunkChannels; ++channel)
        at(i / kRows, i % kRows, channel) = start[channel];
    }
  }

  template <int kColumns>
  __device__ __forceinline__ void store(const BlockFinish<kColumns>& finish) {
    if (step_.sums != kNoTensor) {
      for_each_chunk(finish, [&](int chunk, int row, const Eight& x, const ChunkFinish&) {
        cells_.at(step_.sums)[place(chunk, row)] = if_point(row, pack(x));
      });
    }
    if (step_.finished == kNoTensor) return;
    with_activation(step_.finish.activation, [&](auto activate) {
      if (step_.is_gated) return store_gated(finish, activate);
      for_each_chunk(finish, [&](int chunk, int row, const Eight& x, const ChunkFinish& apply) {
        cells_.at(step_.finished)[place(chunk, row)] = if_point(row, pack(apply(x, activate)));
      });
    });
  }

  // Each element is a SumTile of eight columns.
  std::array<std::array<float4, kSlabs * kSlabChunks>, kTiles> tiles;

 private:
  static constexpr int kRows = 2 * kTiles;

  __device__ int chunk(int slab) const { return first_chunk_ + slab * kSlabChunks; }
  __device__ bool is_output(int slab) const { return chunk(slab) * kChunkChannels < step_.outputs; }
  __device__ int cell(int row) const { return first_cell_ + row / 2 * kDistance + row % 2 * 8; }
  __device__ std::ptrdiff_t place(int chunk, int row) const {
    return std::ptrdiff_t{chunk * cells_.room + first_cell_} + (cell(row) - first_cell_);
  }

  __device__ __forceinline__ float& at(int slab, int row, int channel) {
    float4& tile = tiles[row / 2][slab * kSlabChunks + channel / 2];
    if (row % 2 == 0) return channel % 2 == 0 ? tile.x : tile.y;
    return channel % 2 == 0 ? tile.z : tile.w;
  }

  __device__ __forceinline__ unsigned find_points() const {
    unsigned rows = 0;
#pragma unroll
    for (int row = 0; row < kRows; ++row) rows |= static_cast<unsigned>(cells_.is_point(cell(row))) << row;
    return rows;
  }

  // The cells between rows get their zeros again, since memory is slow to write half a sector.
  __device__ __forceinline__ Chunk if_point(int row, Chunk x) const {
    const std::uint32_t mask = (points_ >> row & 1) != 0 ? ~0U : 0;
    return {x.x & mask, x.y & mask, x.z & mask, x.w & mask};
  }

  template <int kColumns, class Visit>
  __device__ __forceinline__ void for_each_chunk(const BlockFinish<kColumns>& finish, Visit visit) {
#pragma unroll
    for (int slab = 0; slab < kSlabs; ++slab) {
      if (!is_output(slab)) break;
      const ChunkFinish apply = finish.of(chunk(slab));
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
        Eight x;
#pragma unroll
        for (int i = 0; i < kChunkChannels; ++i) x[i] = at(slab, row, i);
        visit(chunk(slab), row, x, apply);
      }
    }
  }

  template <int kColumns, class Activate>
  __device__ __forceinline__ void store_gated(const BlockFinish<kColumns>& finish, Activate activate) {
    for_each_chunk(finish, [&](int chunk, int row, const Eight& x, const ChunkFinish& apply) {
      const Eight gates = apply(x, activate);
      const auto product = [&](int i) { return gates[2 * i] * x[2 * i + 1] * (1 / kStoredScale); };
      const Chunk four = if_point(row, {pack(product(0), product(1)), pack(product(2), product(3)), 0, 0});
      reinterpret_cast<uint2*>(cells_.at(step_.finished) + place(chunk / 2, row))[chunk % 2] = {four.x,
                                                                                                four.y};
    });
  }

  const Convolve& step_;
  const Cells& cells_;
  int first_cell_;
  int first_chunk_;
  unsigned points_;  // A bit for each of the lane's rows.
};

}  // namespace hayago::gpu::steps
