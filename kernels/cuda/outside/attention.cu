// Attention, with a block for each head of each board. The softmax is kept up to date as the keys pass by
// (Dao and others' FlashAttention), so the logits never leave the registers.
#include "kernels/cuda/outside/chunks.cuh"
#include "kernels/cuda/tensor_core.cuh"

namespace hayago::gpu::steps {
namespace {

constexpr int kThreads = 4 * kWarpSize;
constexpr int kTileRows = 16;
constexpr int kWarpTiles = 2;  // Of queries. They share each load of keys and values.
constexpr int kWarpQueries = kWarpTiles * kTileRows;
constexpr int kBlockQueries = kThreads / kWarpSize * kWarpQueries;
constexpr int kStrideKeys = 64;  // Between two updates of the softmax.

// A block's queries, keys and values at one point. Beyond the last point, and beyond a narrow head's last
// chunk, it repeats the last: loads that need no branch are under way together.
class HeadAt {
 public:
  __device__ __forceinline__ HeadAt(const Attend& step, const Cells& cells, int point)
      : step_(step),
        cells_(cells),
        is_on_board_(point < cells.size.points()),
        point_(Point::from_index(min(point, cells.size.points() - 1), cells.size)),
        cell_(cells.of(static_cast<int>(blockIdx.y), point_)) {}

  __device__ __forceinline__ std::uint32_t query(int chunk, int pair) const {
    const int real = min(chunk, key_chunks() - 1);
    const std::uint32_t turned =
        turn(pairs(step_.source + head() * key_chunks() + real)[pair], 4 * real + pair);
    return chunk == real ? turned : 0;
  }

  __device__ __forceinline__ Chunk key(int chunk) const {
    const int real = min(chunk, key_chunks() - 1);
    const Chunk x = __ldg(cells_.at(step_.source + (step_.heads + key_head()) * key_chunks() + real) + cell_);
    return {turn(x.x, 4 * real), turn(x.y, 4 * real + 1), turn(x.z, 4 * real + 2), turn(x.w, 4 * real + 3)};
  }

  __device__ __forceinline__ Chunk value(int chunk) const {
    const int first = (step_.heads + step_.key_heads) * key_chunks() + key_head() * value_chunks();
    return __ldg(cells_.at(step_.source + first + min(chunk, value_chunks() - 1)) + cell_);
  }

  __device__ __forceinline__ void store(int chunk, int pair, std::uint32_t result) const {
    if (is_on_board_ && chunk < value_chunks())
      pairs(step_.target + head() * value_chunks() + chunk)[pair] = result;
  }

 private:
  __device__ static int head() { return static_cast<int>(blockIdx.z * gridDim.x + blockIdx.x); }
  __device__ static int key_head() { return static_cast<int>(blockIdx.z); }
  __device__ int key_chunks() const { return step_.key_width / kChunkChannels; }
  __device__ int value_chunks() const { return step_.value_width / kChunkChannels; }
  __device__ std::uint32_t* pairs(Tensor chunk) const {
    return reinterpret_cast<std::uint32_t*>(cells_.at(chunk) + cell_);
  }

  __device__ __forceinline__ std::uint32_t turn(std::uint32_t halves, int pair) const {
    const float2 frequency = __ldg(step_.frequencies + (key_head() * 4 * key_chunks() + pair));
    const float angle =
        frequency.x * static_cast<float>(point_.column) + frequency.y * static_cast<float>(point_.row);
    const float2 x = unpack(halves);
    return pack(x.x * __cosf(angle) - x.y * __sinf(angle), x.x * __sinf(angle) + x.y * __cosf(angle));
  }

  const Attend& step_;
  const Cells& cells_;
  bool is_on_board_;
  Point point_;
  int cell_;
};

// As many keys and values as shared memory holds on every card: those of 19x19, at the usual width.
template <int kChunks>
struct Segment {
  static constexpr int kKeys = 1536 / kChunks;

  __device__ __forceinline__ void load(const Attend& step, const Cells& cells, int first) {
#pragma unroll
    for (int round = 0; round < (kKeys + kThreads - 1) / kThreads; ++round) {
      const int i = min(round * kThreads + thread(), kKeys - 1);
      if (first + round * kThreads >= cells.size.points()) break;
      const HeadAt head(step, cells, first + i);
#pragma unroll
      for (int chunk = 0; chunk < kChunks; ++chunk) {
        keys[chunk][i] = head.key(chunk);
        values[chunk][i] = head.value(chunk);
      }
    }
  }

  std::array<std::array<Chunk, kKeys>, kChunks> keys;
  std::array<std::array<Chunk, kKeys>, kChunks> values;
};

// A warp's queries, and their answers so far. A lane has two rows of each tile, as in a SumTile.
template <int kChunks>
class Queries {
 public:
  __device__ __forceinline__ Queries(const Attend& step, const Cells& cells, int first)
      : first_(first + lane() / 4),
        to_exponent_(kLog2OfE / (kStoredScale * kStoredScale) * rsqrtf(static_cast<float>(step.key_width))) {
#pragma unroll
    for (int tile = 0; tile < kWarpTiles; ++tile) {
      const std::array heads{HeadAt(step, cells, point(tile, 0)), HeadAt(step, cells, point(tile, 1))};
      const auto at = [&](int half, int chunk) { return heads[half].query(chunk, lane() % 4); };
#pragma unroll
      for (int i = 0; i < kChunks / 2; ++i)
        queries_[tile][i] = {at(0, 2 * i), at(1, 2 * i), at(0, 2 * i + 1), at(1, 2 * i + 1)};
      highest_[tile] = {-INFINITY, -INFINITY};
    }
  }

  // To a stride of keys, of which `count` or all are points.
  __device__ __forceinline__ void attend(const Segment<kChunks>& segment, int first, int count) {
    Logits logits = find_logits(segment, first);
    if (count < kStrideKeys) hide(logits, count);
#pragma unroll
    for (int tile = 0; tile < kWarpTiles; ++tile) {
      weigh<0>(tile, logits[tile]);
      weigh<1>(tile, logits[tile]);
    }
    add_values(logits, segment, first);
  }

  __device__ __forceinline__ void store(const Attend& step, const Cells& cells) {
#pragma unroll
    for (int row = 0; row < 2 * kWarpTiles; ++row) {
      const HeadAt head(step, cells, point(row / 2, row % 2));
      const float share = quick_inverse(half_of(answers_[row / 2][kTotal], row % 2).x);
#pragma unroll
      for (int chunk = 0; chunk < kChunks; ++chunk) {
        const float2 sums = half_of(answers_[row / 2][chunk], row % 2);
        head.store(chunk, lane() % 4, pack(share * sums.x, share * sums.y));
      }
    }
  }

 private:
  static constexpr int kKeyTiles = kStrideKeys / 8;
  // One more chunk of answers, whose values are all 1, has the tensor cores add up the weights.
  static constexpr int kTotal = kChunks;
  using TileLogits = std::array<SumTile, kKeyTiles>;
  using Logits = std::array<TileLogits, kWarpTiles>;

  __device__ int point(int tile, int half) const { return first_ + tile * kTileRows + 8 * half; }
  __device__ static float2 half_of(SumTile tile, int half) {
    return half == 0 ? float2{tile.x, tile.y} : float2{tile.z, tile.w};
  }
  template <class Change>
  __device__ static void change_half(SumTile& tile, int half, Change change) {
    tile = half == 0 ? SumTile{change(tile.x), change(tile.y), tile.z, tile.w}
                     : SumTile{tile.x, tile.y, change(tile.z), change(tile.w)};
  }

  __device__ __forceinline__ Logits find_logits(const Segment<kChunks>& segment, int first) const {
    Logits logits{};
#pragma unroll
    for (int i = 0; i < kKeyTiles; i += 2) {
#pragma unroll
      for (int step = 0; step < kChunks / 2; ++step) {
        // Sixteen keys as the rows of a LeftTile are also the columns of two RightTiles.
        const LeftTile keys =
            load_left_tile(&segment.keys[2 * step + lane() / 16][first + 8 * i + lane() % 16]);
#pragma unroll
        for (int tile = 0; tile < kWarpTiles; ++tile) {
          multiply_add(logits[tile][i], queries_[tile][step], {keys.x, keys.z});
          multiply_add(logits[tile][i + 1], queries_[tile][step], {keys.y, keys.w});
        }
      }
    }
    return logits;
  }

  __device__ __forceinline__ static void hide(Logits& logits, int count) {
#pragma unroll
    for (int index = 0; index < kWarpTiles; ++index) {
      TileLogits& tile = logits[index];
#pragma unroll
      for (int i = 0; i < kKeyTiles; ++i) {
        const int key = 8 * i + 2 * (lane() % 4);
        if (key >= count) tile[i].x = tile[i].z = -INFINITY;
        if (key + 1 >= count) tile[i].y = tile[i].w = -INFINITY;
      }
    }
  }

  // Turns a row's logits into weights, relative to its highest so far, and scales what it has summed to
  // match.
  template <int kHalf>
  __device__ __forceinline__ void weigh(int tile, TileLogits& logits) {
    float highest = highest_[tile][kHalf];
#pragma unroll
    for (int i = 0; i < kKeyTiles; ++i)
      highest = fmaxf(highest, fmaxf(half_of(logits[i], kHalf).x, half_of(logits[i], kHalf).y));
    highest = fmaxf(highest, __shfl_xor_sync(~0U, highest, 1));
    highest = fmaxf(highest, __shfl_xor_sync(~0U, highest, 2));
    const float offset = -highest * to_exponent_;
    const auto weight = [&](float logit) { return quick_exp2(fmaf(logit, to_exponent_, offset)); };

    const float kept = weight(highest_[tile][kHalf]);
    highest_[tile][kHalf] = highest;
#pragma unroll
    for (int i = 0; i <= kTotal; ++i)
      change_half(answers_[tile][i], kHalf, [&](float sum) { return kept * sum; });
#pragma unroll
    for (int i = 0; i < kKeyTiles; ++i) change_half(logits[i], kHalf, weight);
  }

  __device__ __forceinline__ void add_values(const Logits& weights, const Segment<kChunks>& segment,
                                             int first) {
#pragma unroll
    for (int i = 0; i < kKeyTiles; i += 2) {
      std::array<LeftTile, kWarpTiles> lefts;
#pragma unroll
      for (int tile = 0; tile < kWarpTiles; ++tile) {
        const SumTile& near = weights[tile][i];
        const SumTile& far = weights[tile][i + 1];
        lefts[tile] = {pack(near.x, near.y), pack(near.z, near.w), pack(far.x, far.y), pack(far.z, far.w)};
        multiply_add(answers_[tile][kTotal], lefts[tile], {pack(1, 1), pack(1, 1)});
      }
#pragma unroll
      for (int chunk = 0; chunk < kChunks; chunk += 2) {
        const auto [low, high] =
            load_right_tiles(&segment.values[chunk + lane() / 16][first + 8 * i + lane() % 16]);
#pragma unroll
        for (int tile = 0; tile < kWarpTiles; ++tile) {
          multiply_add(answers_[tile][chunk], lefts[tile], low);
          multiply_add(answers_[tile][chunk + 1], lefts[tile], high);
        }
      }
    }
  }

  int first_;
  float to_exponent_;
  std::array<std::array<LeftTile, kChunks / 2>, kWarpTiles> queries_;
  std::array<std::array<SumTile, kTotal + 1>, kWarpTiles> answers_{};
  std::array<std::array<float, 2>, kWarpTiles> highest_;
};

template <int kChunks>
__global__ __launch_bounds__(kThreads, 12 / kChunks) void attend(const __grid_constant__ Attend step,
                                                                 const __grid_constant__ Cells cells) {
  constexpr int kKeys = Segment<kChunks>::kKeys;
  __shared__ Segment<kChunks> segment;
  const int points = cells.size.points();
  for (int round = 0; round < points; round += kBlockQueries) {
    const int first_query = round + warp() * kWarpQueries;
    Queries<kChunks> queries(step, cells, first_query);
#pragma unroll 1
    for (int key = 0; key < points; key += kStrideKeys) {
      if (key % kKeys == 0 && (round == 0 || points > kKeys)) {
        __syncthreads();
        segment.load(step, cells, key);
        __syncthreads();
      }
      if (first_query < points) queries.attend(segment, key % kKeys, points - key);
    }
    queries.store(step, cells);
  }
}

}  // namespace

cudaError_t launch(const Attend& step, const Cells& cells, cudaStream_t stream) {
  static_assert(outside::Attend::kMostWidth == 8 * kChunkChannels);
  const bool is_wide = std::max(step.key_width, step.value_width) > 4 * kChunkChannels;
  return launch_kernel(is_wide ? attend<8> : attend<4>,
                       dim3(step.heads / step.key_heads, cells.boards, step.key_heads), kThreads, 0, stream,
                       step, cells);
}

}  // namespace hayago::gpu::steps
