// The parts of the network that are not convolutions: pooling, dense layers and the heads.
#pragma once

#include "kernels/cuda/activations.cuh"
#include "kernels/network/network.hpp"

namespace hayago::gpu::network {

// Divides a board's threads into crews of neighbouring lanes, one for each of `tasks` sums.
struct Crew {
  __device__ explicit Crew(int tasks)
      : size_bits(bits_for(tasks)),
        task(thread() >> size_bits),
        member(thread() - (task << size_bits)),
        is_busy(task < tasks) {}

  __device__ static int bits_for(int tasks) { return 31 - __clz(min(threads() / tasks, kWarpSize)); }

  // Calls `visit` with this member's share of the numbers below `count`.
  template <class Visit>
  __device__ __forceinline__ void share(int count, Visit visit) const {
    const int turns = is_busy ? (count - member + (1 << size_bits) - 1) >> size_bits : 0;
#pragma unroll 6
    for (int turn = 0; turn < turns; ++turn) visit(member + (turn << size_bits));
  }

  // Idle lanes take part too.
  template <class Merge>
  __device__ __forceinline__ float reduce(float value, Merge merge) const {
#pragma unroll
    for (int distance = 1; distance < kWarpSize; distance *= 2) {
      const float other = __shfl_xor_sync(~0U, value, distance);
      if (distance < 1 << size_bits) value = merge(value, other);
    }
    return value;
  }
  __device__ __forceinline__ float sum(float value) const {
    return reduce(value, [](float a, float b) { return a + b; });
  }
  __device__ __forceinline__ float most(float value) const {
    return reduce(value, [](float a, float b) { return fmaxf(a, b); });
  }
  __device__ bool leads() const { return is_busy && member == 0; }

  int size_bits;
  int task;
  int member;
  bool is_busy;
};

// Each call uses up the next of NetworkLaunch::floats. All threads of the block take part in every call.
// A source gives `chunk(cell, index)`. Its rows have `row_cells()`, and those beyond the board are zeros.
template <int kChannels>
class BoardFeatures {
  static constexpr int kPooled = kPoolings * kChannels;
  static constexpr int kChunks = kChannels / kChunkHalves;

 public:
  struct Shared {
    alignas(16) std::array<float, kChannels> results;
    std::array<float, kPooled + NetworkInput::kScalars> features;
  };

  __device__ BoardFeatures(Shared& shared, const NetworkLaunch& launch)
      : shared_(shared), launch_(launch), floats_(launch.floats) {
    if (thread() < NetworkInput::kScalars)
      shared.features[kPooled + thread()] = launch.inputs[position(launch)].scalars[thread()];
    __syncthreads();
  }

  // `source` is the output of the layer before.
  template <class Source>
  __device__ __forceinline__ const float* biases(int layer, const Source& source) {
    if (layer % 2 == 1 || (launch_.has_context >> layer / 2 & 1) == 0) return take(kChannels);
    if (layer == 0) return dense<NetworkInput::kScalars>(&shared_.features[kPooled]);
    pool(source);
    return dense<kPooled>(shared_.features.data());
  }

  template <class Source>
  __device__ __forceinline__ void write_output(const Source& trunk) {
    NetworkOutput& output = launch_.outputs[position(launch_)];
    weigh_points(trunk, output.logits.data(), [](float sum) { return sum; });
    if (!launch_.has_value_head) return;
    weigh_points(trunk, output.ownership.data(), [](float sum) { return tanhf(sum); });
    write_scalars(trunk, output.scalars.data());
  }

 private:
  template <class Source, class Finish>
  __device__ __forceinline__ void weigh_points(const Source& source, float* target, Finish finish) {
    const float* weights =
        static_cast<const float*>(__builtin_assume_aligned(take(kChannels), sizeof(float4)));
    const int width = launch_.size.width;
    for (int point = thread(); point < launch_.size.points(); point += threads()) {
      const int cell = point / width * source.row_cells() + point % width;
      float sum = 0;
#pragma unroll
      for (int index = 0; index < kChunks; ++index) {
        const std::array values = widen(source.chunk(cell, index));
#pragma unroll
        for (int i = 0; i < kChunkHalves; ++i) sum += values[i] * weights[index * kChunkHalves + i];
      }
      target[point] = finish(sum);
    }
  }

  template <class Source>
  __device__ __forceinline__ void write_scalars(const Source& source, float* target) {
    constexpr int kOutputs = NetworkOutput::kScalars;
    pool(source);
    const float* hidden = dense<kPooled + NetworkInput::kScalars>(shared_.features.data());
    const Crew crew(kOutputs);
    float sum = crew.leads() ? floats_[crew.task] : 0;
    crew.share(kChannels,
               [&](int i) { sum += fmaxf(hidden[i], 0) * floats_[(1 + i) * kOutputs + crew.task]; });
    sum = crew.sum(sum);
    if (crew.leads()) target[crew.task] = sum;
  }

  __device__ const float* take(int count) {
    floats_ += count;
    return floats_ - count;
  }

  template <class Source>
  __device__ __forceinline__ void pool(const Source& source) {
    const Crew crew(kChunks);
    std::array<float, kChunkHalves> sums{};
    std::array<float, kChunkHalves> maxima{};  // Activations are never negative.
    crew.share(launch_.size.height * source.row_cells(), [&](int cell) {
      const std::array values = widen(source.chunk(cell, crew.task));
#pragma unroll
      for (int i = 0; i < kChunkHalves; ++i) {
        sums[i] += values[i];
        maxima[i] = fmaxf(maxima[i], values[i]);
      }
    });
    const float share = 1.0F / static_cast<float>(launch_.size.points());
#pragma unroll
    for (int i = 0; i < kChunkHalves; ++i) {
      const float mean = crew.sum(sums[i]) * share;
      const float most = crew.most(maxima[i]);
      if (!crew.leads()) continue;
      const int channel = crew.task * kChunkHalves + i;
      shared_.features[channel] = mean;
      shared_.features[kChannels + channel] = mean * launch_.size_feature;
      shared_.features[2 * kChannels + channel] = most;
    }
    __syncthreads();
  }

  // The weights come from far away, so all threads share the inputs and keep many reads under way.
  template <int kInputs>
  __device__ __forceinline__ const float* dense(const float* inputs) {
    constexpr int kFours = kChannels / 4;
    const auto* biases = reinterpret_cast<const float4*>(take(kChannels));
    const auto* weights = reinterpret_cast<const float4*>(take(kInputs * kChannels));
    const Crew crew(kFours);
    float4 sum = crew.leads() ? __ldg(biases + crew.task) : float4{};
    crew.share(kInputs, [&](int i) {
      const float4 weight = __ldg(weights + (i * kFours + crew.task));
      sum = {sum.x + inputs[i] * weight.x, sum.y + inputs[i] * weight.y, sum.z + inputs[i] * weight.z,
             sum.w + inputs[i] * weight.w};
    });
    sum = {crew.sum(sum.x), crew.sum(sum.y), crew.sum(sum.z), crew.sum(sum.w)};
    if (crew.leads()) reinterpret_cast<float4*>(shared_.results.data())[crew.task] = sum;
    __syncthreads();
    return shared_.results.data();
  }

  Shared& shared_;
  const NetworkLaunch& launch_;
  const float* floats_;
};

}  // namespace hayago::gpu::network
