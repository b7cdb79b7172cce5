// The steps that have little arithmetic: the input, pooling, normalisation and the heads. Block x takes board
// x.
#include "kernels/cuda/outside/chunks.cuh"

namespace hayago::gpu::steps {
namespace {

using outside::Input;
using outside::Output;

// A point each on 19x19. Such a block also fits beside one of a convolution.
constexpr int kThreads = 12 * kWarpSize;
constexpr int kWarps = kThreads / kWarpSize;
constexpr int kResidentBlocks = 2;

__device__ __forceinline__ int board() { return static_cast<int>(blockIdx.x); }

// In every lane.
template <class Join>
__device__ __forceinline__ float across_warp(float x, Join join) {
#pragma unroll
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
    x = join(x, __shfl_xor_sync(~0U, x, distance));
  return x;
}
__device__ __forceinline__ float warp_sum(float x) { return across_warp(x, std::plus{}); }

__global__ __launch_bounds__(kThreads, kResidentBlocks) void unfold(const __grid_constant__ Unfold step,
                                                                    const __grid_constant__ Cells cells) {
  __shared__ Input input;
  const BoardSize size = cells.size;
  for (int point = thread(); point < size.points(); point += kThreads)
    input.planes[point] = step.inputs[board()].planes[point] & ((1U << Input::kPlanes) - 1);
  if (thread() < Input::kNumbers) input.numbers[thread()] = step.inputs[board()].numbers[thread()];
  __syncthreads();

  for (int point = thread(); point < size.points(); point += kThreads) {
    const Point centre = Point::from_index(point, size);
    Chunk* target = cells.at(step.target) + cells.of(board(), point);
    // The planes of the square's points queue up here, and leave eight at a time.
    std::uint32_t bits = 0;
    int waiting = 0;
    const auto plane = [&](int i) { return (bits >> i & 1) != 0 ? kStoredScale : 0; };
    const auto emit = [&](auto channel) {
      *target = pack(
          {channel(0), channel(1), channel(2), channel(3), channel(4), channel(5), channel(6), channel(7)});
      target += cells.room;
    };
    for (int row = centre.row - step.side / 2; row <= centre.row + step.side / 2; ++row) {
      for (int column = centre.column - step.side / 2; column <= centre.column + step.side / 2; ++column) {
        if (const Point near{row, column}; near.is_on(size))
          bits |= input.planes[near.index(size)] << waiting;
        for (waiting += Input::kPlanes; waiting >= kChunkChannels; waiting -= kChunkChannels) {
          emit(plane);
          bits >>= kChunkChannels;
        }
      }
    }
    for (int first = -waiting; first < Input::kNumbers; first += kChunkChannels) {
      emit([&](int i) {
        if (first + i < 0) return plane(i);
        return first + i < Input::kNumbers ? kStoredScale * input.numbers[first + i] : 0;
      });
    }
  }
}

enum class ThirdPooling : std::uint8_t { kMaximum, kMeanBySquare };

// Finishes the channels from `source` on, and writes their three poolings. All threads take part.
__device__ void pool_channels(const Chunk* source, const Finish& finish, const Cells& cells,
                              ThirdPooling third, float* pooled) {
  const int points = cells.size.points();
  const float size_feature = (sqrtf(static_cast<float>(points)) - 14) / 10;
  for (int chunk = warp(); chunk < finish.channels / kChunkChannels; chunk += kWarps) {
    const ChunkFinish apply = finish_of(finish, chunk);
    Eight sums{};
    Eight maxima;
    maxima.fill(-INFINITY);
    with_activation(finish.activation, [&](auto activate) {
#pragma unroll 4
      for (int point = lane(); point < points; point += kWarpSize) {
        const Eight x = apply(unpack(source[chunk * cells.room + cells.of(board(), point)]), activate);
#pragma unroll
        for (int i = 0; i < kChunkChannels; ++i) {
          sums[i] += x[i];
          maxima[i] = fmaxf(maxima[i], x[i]);
        }
      }
    });
#pragma unroll
    for (int i = 0; i < kChunkChannels; ++i) {
      const float mean = warp_sum(sums[i]) / (kStoredScale * static_cast<float>(points));
      const float maximum =
          across_warp(maxima[i], [](float a, float b) { return fmaxf(a, b); }) / kStoredScale;
      if (lane() != 0) continue;
      const int channel = chunk * kChunkChannels + i;
      pooled[channel] = mean;
      pooled[finish.channels + channel] = mean * size_feature;
      pooled[2 * finish.channels + channel] =
          third == ThirdPooling::kMaximum ? maximum : mean * (size_feature * size_feature - 0.1F);
    }
  }
  __syncthreads();
}

// All threads take part, eight for each output.
__device__ void apply_dense(const Dense& layer, const float* inputs, float* outputs) {
  constexpr int kTeam = 8;
  for (int first = 0; first < layer.outputs; first += kThreads / kTeam) {
    const int output = min(first + thread() / kTeam, layer.outputs - 1);
    float sum = 0;
#pragma unroll 8
    for (int i = thread() % kTeam; i < layer.inputs; i += kTeam)
      sum += inputs[i] * __ldg(layer.weights + (output * layer.inputs + i));
    for (int distance = kTeam / 2; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
    if (thread() != (output - first) * kTeam) continue;
    with_activation(layer.activation, [&](auto activate) {
      outputs[output] = activate(kStoredScale * (sum + layer.biases[output])) / kStoredScale;
    });
  }
  __syncthreads();
}

// Overwrites both vectors, and returns the one that has the result.
__device__ const float* apply_layers(Heads::Layers layers, float* inputs, float* spare) {
  for (int i = 0; i < layers.count; ++i) {
    apply_dense(layers.first[i], inputs, spare);
    std::swap(inputs, spare);
  }
  return inputs;
}

// Pools, and turns the result into the kept channels' Finish, whose biases it leaves in `biases`.
__device__ Finish steer_by_pool(const Pool& step, const Cells& cells, float* pooled, float* biases) {
  pool_channels(cells.at(step.source) + step.kept.channels / kChunkChannels * cells.room, step.pooled, cells,
                ThirdPooling::kMaximum, pooled);
  apply_dense(step.to_biases, pooled, biases);
  for (int i = thread(); i < step.kept.channels; i += kThreads)
    biases[i] = kStoredScale * biases[i] * step.kept.scales[i] + step.kept.biases[i];
  __syncthreads();
  return {step.kept.channels, step.kept.scales, biases, step.kept.activation};
}

// Calls `use` with each chunk of a cell, times `factor` and finished.
template <class Use>
__device__ __forceinline__ void finish_cell(const Chunk* __restrict__ cell, int room, float factor,
                                            const Finish& finish, Use use) {
  with_activation(finish.activation, [&](auto activate) {
#pragma unroll 4
    for (int chunk = 0; chunk < finish.channels / kChunkChannels; ++chunk) {
      Eight x = unpack(__ldg(cell + chunk * room));
      for (float& each : x) each *= factor;
      use(chunk, finish_of(finish, chunk)(x, activate));
    }
  });
}

__global__ __launch_bounds__(kThreads, kResidentBlocks) void pool(const __grid_constant__ Pool step,
                                                                  const __grid_constant__ Cells cells) {
  extern __shared__ __align__(16) float vectors[];
  const Finish finish = steer_by_pool(step, cells, vectors + step.kept.channels, vectors);
  for (int point = thread(); point < cells.size.points(); point += kThreads) {
    const int cell = cells.of(board(), point);
    finish_cell(cells.at(step.source) + cell, cells.room, 1, finish, [&](int chunk, const Eight& x) {
      cells.at(step.target)[chunk * cells.room + cell] = pack(x);
    });
  }
}

__global__ __launch_bounds__(kThreads, kResidentBlocks) void normalise(const __grid_constant__ Normalise step,
                                                                       const __grid_constant__ Cells cells) {
  const int points = cells.size.points();
  const auto mean_square = [&](int point) {
    const Chunk* const cell = cells.at(step.source) + cells.of(board(), point);
    float sum = 0;
#pragma unroll 8
    for (int chunk = 0; chunk < step.finish.channels / kChunkChannels; ++chunk) {
      for (const float x : unpack(__ldg(cell + chunk * cells.room))) sum += x * x;
    }
    return sum / (kStoredScale * kStoredScale * static_cast<float>(step.finish.channels));
  };
  float over_board = 0;
  if (step.is_over_board) {
    __shared__ std::array<float, kWarps> parts;
    for (int point = thread(); point < points; point += kThreads) over_board += mean_square(point);
    parts[warp()] = warp_sum(over_board);
    __syncthreads();
    over_board = warp_sum(lane() < kWarps ? parts[lane()] : 0) / static_cast<float>(points);
  }
  for (int point = thread(); point < points; point += kThreads) {
    const int cell = cells.of(board(), point);
    finish_cell(
        cells.at(step.source) + cell, cells.room,
        rsqrtf((step.is_over_board ? over_board : mean_square(point)) + step.epsilon), step.finish,
        [&](int chunk, const Eight& x) { cells.at(step.target)[chunk * cells.room + cell] = pack(x); });
  }
}

__device__ __forceinline__ float weigh(const Eight& stored, const float* weights, int chunk) {
  const Eight factors = eight_of(weights, chunk);
  float sum = 0;
#pragma unroll
  for (int i = 0; i < kChunkChannels; ++i) sum += stored[i] * factors[i];
  return sum / kStoredScale;
}

__global__ __launch_bounds__(kThreads,
                             kResidentBlocks) void write_heads(const __grid_constant__ Heads step,
                                                               const __grid_constant__ Cells cells) {
  static_assert(outside::Heads::kPolicies == 2);
  extern __shared__ __align__(16) float vectors[];
  float* const spare = vectors;
  float* const pooled = vectors + step.longest_vector;
  const int points = cells.size.points();
  const Chunk* const value_source =
      cells.at(step.policy.source) +
      (step.policy.kept.channels + step.policy.pooled.channels) / kChunkChannels * cells.room;
  Output& output = step.outputs[board()];

  const Finish policy = steer_by_pool(step.policy, cells, pooled, spare);
  for (int point = thread(); point < points; point += kThreads) {
    const int cell = cells.of(board(), point);
    float plain = 0;
    float optimistic = 0;
    float ownership = 0;
    finish_cell(cells.at(step.policy.source) + cell, cells.room, 1, policy, [&](int chunk, const Eight& x) {
      plain += weigh(x, step.logits, chunk);
      optimistic += weigh(x, step.logits + policy.channels, chunk);
    });
    finish_cell(value_source + cell, cells.room, 1, step.value,
                [&](int chunk, const Eight& x) { ownership += weigh(x, step.ownership, chunk); });
    output.logits[0][point] = plain;
    output.logits[1][point] = optimistic;
    output.ownership[point] = ownership;
  }
  __syncthreads();

  const float* const passes = apply_layers(step.to_pass, pooled, spare);
  if (thread() < outside::Heads::kPolicies) output.logits[thread()][points] = passes[thread()];
  __syncthreads();
  pool_channels(value_source, step.value, cells, ThirdPooling::kMeanBySquare, pooled);
  const float* const scalars = apply_layers(step.to_scalars, pooled, spare);
  if (thread() < Output::kScalars) output.scalars[thread()] = scalars[thread()];
}

}  // namespace

cudaError_t launch(const Unfold& step, const Cells& cells, cudaStream_t stream) {
  return launch_kernel(unfold, cells.boards, kThreads, 0, stream, step, cells);
}

cudaError_t launch(const Pool& step, const Cells& cells, cudaStream_t stream) {
  const std::size_t floats = step.to_biases.inputs + step.to_biases.outputs;
  return launch_kernel(pool, cells.boards, kThreads, floats * sizeof(float), stream, step, cells);
}

cudaError_t launch(const Normalise& step, const Cells& cells, cudaStream_t stream) {
  return launch_kernel(normalise, cells.boards, kThreads, 0, stream, step, cells);
}

cudaError_t launch(const Heads& step, const Cells& cells, cudaStream_t stream) {
  return launch_kernel(write_heads, cells.boards, kThreads, 2 * sizeof(float) * step.longest_vector, stream,
                       step, cells);
}

}  // namespace hayago::gpu::steps
