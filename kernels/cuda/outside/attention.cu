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

// A block's queries, keys and values. A narrow head is padded with zeros.
class Head {
 public:
  __device__ Head(const Attend& step, const Cells& cells)
      : step_(step),
        cells_(cells),
        head_(static_cast<int>(blockIdx.x)),
        key_head_(head_ * step.key_heads / step.heads),
        key_chunks_(step.key_width / kChunkChannels),
        value_chunks_(step.value_width / kChunkChannels) {}

  __device__ std::uint32_t query(int point, int chunk, int pair) const {
    if (point >= points() || chunk >= key_chunks_) return 0;
    const Chunk* const whole = cells_.at(step_.source) + place(head_ * key_chunks_ + chunk, point);
    return turn(reinterpret_cast<const std::uint32_t*>(whole)[pair], point, 4 * chunk + pair);
  }

  __device__ Chunk key(int point, int chunk) const {
    if (point >= points() || chunk >= key_chunks_) return {};
    const Chunk x = cells_.at(step_.source)[place((step_.heads + key_head_) * key_chunks_ + chunk, point)];
    return {turn(x.x, point, 4 * chunk), turn(x.y, point, 4 * chunk + 1), turn(x.z, point, 4 * chunk + 2),
            turn(x.w, point, 4 * chunk + 3)};
  }

  __device__ Chunk value(int point, int chunk) const {
    if (point >= points() || chunk >= value_chunks_) return {};
    const int first = (step_.heads + step_.key_heads) * key_chunks_ + key_head_ * value_chunks_;
    return cells_.at(step_.source)[place(first + chunk, point)];
  }

  __device__ void store(int point, int chunk, int pair, std::uint32_t result) const {
    if (point >= points() || chunk >= value_chunks_) return;
    reinterpret_cast<std::uint32_t*>(cells_.at(step_.target) + place(head_ * value_chunks_ + chunk, point))[pair] = result;
  }

  __device__ int points() const { return cells_.size.points(); }

 private:
  __device__ int place(int chunk, int point) const {
    return chunk * cells_.room + cells_.of(static_cast<int>(blockIdx.y), point);
  }

  __device__ std::uint32_t turn(std::uint32_t halves, int point, int pair) const {
    const Point at = Point::from_index(point, cells_.size);
    const float2 frequency = __ldg(step_.frequencies + (key_head_ * 4 * key_chunks_ + pair));
    const float angle = frequency.x * static_cast<float>(at.column) + frequency.y * static_cast<float>(at.row);
    const float2 x = unpack(halves);
    return pack(x.x * __cosf(angle) - x.y * __sinf(angle), x.x * __sinf(angle) + x.y * __cosf(angle));
  }

  const Attend& step_;
  const Cells& cells_;
  int head_;
  int key_head_;
  int key_chunks_;
  int value_chunks_;
};

// As many keys and values as shared memory holds on every card: those of 19x19, at the usual width.
template <int kChunks>
struct Segment {
  static constexpr int kKeys = 1536 / kChunks;

  __device__ __forceinline__ void load(const Head& head, int first, int count) {
    for (int i = thread(); i < (count + kStrideKeys - 1) / kStrideKeys * kStrideKeys; i += kThreads) {
#pragma unroll
      for (int chunk = 0; chunk < kChunks; ++chunk) {
        keys[chunk][i] = head.key(first + i, chunk);
        values[chunk][i] = head.value(first + i, chunk);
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
  __device__ __forceinline__ Queries(const Head& head, int first, float to_exponent)
      : first_(first + lane() / 4), to_exponent_(to_exponent) {
#pragma unroll
    for (int tile = 0; tile < kWarpTiles; ++tile) {
      const auto at = [&](int half, int chunk) { return head.query(point(tile, half), chunk, lane() % 4); };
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

  __device__ __forceinline__ void store(const Head& head) {
#pragma unroll
    for (int row = 0; row < 2 * kWarpTiles; ++row) {
      float total = totals_[row / 2][row % 2];
      total += __shfl_xor_sync(~0U, total, 1);
      const float share = quick_inverse(total + __shfl_xor_sync(~0U, total, 2));
#pragma unroll
      for (int chunk = 0; chunk < kChunks; ++chunk) {
        const float2 sums = half_of(answers_[row / 2][chunk], row % 2);
        head.store(point(row / 2, row % 2), chunk, lane() % 4, pack(share * sums.x, share * sums.y));
      }
    }
  }

 private:
  static constexpr int kKeyTiles = kStrideKeys / 8;
  using TileLogits = std::array<SumTile, kKeyTiles>;
  using Logits = std::array<TileLogits, kWarpTiles>;

  __device__ int point(int tile, int half) const { return first_ + tile * kTileRows + 8 * half; }
  __device__ static float2 half_of(SumTile tile, int half) {
    return half == 0 ? float2{tile.x, tile.y} : float2{tile.z, tile.w};
  }
  __device__ static void set_half(SumTile& tile, int half, float low, float high) {
    (half == 0 ? tile.x : tile.z) = low;
    (half == 0 ? tile.y : tile.w) = high;
  }

  __device__ __forceinline__ Logits find_logits(const Segment<kChunks>& segment, int first) const {
    Logits logits{};
#pragma unroll
    for (int i = 0; i < kKeyTiles; i += 2) {
#pragma unroll
      for (int step = 0; step < kChunks / 2; ++step) {
        // Sixteen keys as the rows of a LeftTile are also the columns of two RightTiles.
        const LeftTile keys = load_left_tile(&segment.keys[2 * step + lane() / 16][first + 8 * i + lane() % 16]);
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
    for (TileLogits& tile : logits) {
#pragma unroll
      for (int i = 0; i < kKeyTiles; ++i) {
        const int key = 8 * i + 2 * (lane() % 4);
        if (key >= count) tile[i].x = tile[i].z = -INFINITY;
        if (key + 1 >= count) tile[i].y = tile[i].w = -INFINITY;
      }
    }
  }

  // Turns a row's logits into weights, relative to its highest so far, and scales what it has summed to match.
  template <int kHalf>
  __device__ __forceinline__ void weigh(int tile, TileLogits& logits) {
    float highest = highest_[tile][kHalf];
#pragma unroll
    for (const SumTile& part : logits) highest = fmaxf(highest, fmaxf(half_of(part, kHalf).x, half_of(part, kHalf).y));
    highest = fmaxf(highest, __shfl_xor_sync(~0U, highest, 1));
    highest = fmaxf(highest, __shfl_xor_sync(~0U, highest, 2));
    const float offset = -highest * to_exponent_;
    const auto weight = [&](float logit) { return quick_exp2(fmaf(logit, to_exponent_, offset)); };

    const float kept = weight(highest_[tile][kHalf]);
    highest_[tile][kHalf] = highest;
    totals_[tile][kHalf] *= kept;
#pragma unroll
    for (SumTile& sums : answers_[tile])
      set_half(sums, kHalf, kept * half_of(sums, kHalf).x, kept * half_of(sums, kHalf).y);
#pragma unroll
    for (SumTile& part : logits) {
      set_half(part, kHalf, weight(half_of(part, kHalf).x), weight(half_of(part, kHalf).y));
      totals_[tile][kHalf] += half_of(part, kHalf).x + half_of(part, kHalf).y;
    }
  }

  __device__ __forceinline__ void add_values(const Logits& weights, const Segment<kChunks>& segment, int first) {
#pragma unroll
    for (int i = 0; i < kKeyTiles; i += 2) {
#pragma unroll
      for (int chunk = 0; chunk < kChunks; chunk += 2) {
        const auto [low, high] = load_right_tiles(&segment.values[chunk + lane() / 16][first + 8 * i + lane() % 16]);
#pragma unroll
        for (int tile = 0; tile < kWarpTiles; ++tile) {
          const SumTile& near = weights[tile][i];
          const SumTile& far = weights[tile][i + 1];
          const LeftTile left{pack(near.x, near.y), pack(near.z, near.w), pack(far.x, far.y), pack(far.z, far.w)};
          multiply_add(answers_[tile][chunk], left, low);
          multiply_add(answers_[tile][chunk + 1], left, high);
        }
      }
    }
  }

  int first_;
  float to_exponent_;
  std::array<std::array<LeftTile, kChunks / 2>, kWarpTiles> queries_;
  std::array<std::array<SumTile, kChunks>, kWarpTiles> answers_{};
  std::array<std::array<float, 2>, kWarpTiles> highest_;
  std::array<std::array<float, 2>, kWarpTiles> totals_{};  // Of this lane's weights.
};

template <int kChunks>
__global__ __launch_bounds__(kThreads, 12 / kChunks) void attend(const __grid_constant__ Attend step,
                                                                 const __grid_constant__ Cells cells) {
  constexpr int kKeys = Segment<kChunks>::kKeys;
  __shared__ Segment<kChunks> segment;
  const Head head(step, cells);
  const float to_exponent = kLog2OfE / (kStoredScale * kStoredScale) * rsqrtf(static_cast<float>(step.key_width));
  for (int round = 0; round < head.points(); round += kBlockQueries) {
    const int first_query = round + warp() * kWarpQueries;
    Queries<kChunks> queries(head, first_query, to_exponent);
    for (int first_key = 0; first_key < head.points(); first_key += kKeys) {
      const int keys = min(head.points() - first_key, kKeys);
      if (round == 0 || head.points() > kKeys) {
        __syncthreads();
        segment.load(head, first_key, keys);
        __syncthreads();
      }
#pragma unroll 1
      for (int i = 0; first_query < head.points() && i < keys; i += kStrideKeys) queries.attend(segment, i, keys - i);
    }
    queries.store(head);
  }
}

}  // namespace

cudaError_t launch(const Attend& step, const Cells& cells, cudaStream_t stream) {
  static_assert(outside::Attend::kMostWidth == 8 * kChunkChannels);
  const bool is_wide = std::max(step.key_width, step.value_width) > 4 * kChunkChannels;
  return launch_kernel(is_wide ? attend<8> : attend<4>, dim3(step.heads, cells.boards), kThreads, 0, stream, step, cells);
}

}  // namespace hayago::gpu::steps
