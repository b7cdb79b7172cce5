// The parts of the network that are not convolutions: pooling, dense layers and the heads.
#pragma once

#include "kernels/cuda/activations.cuh"
#include "kernels/network/network.hpp"

namespace hayago::gpu::network {

// Each call uses up the next of NetworkLaunch::floats. All threads of the block take part in every call.
// A source gives `four(point, channel)`.
template <int kChannels, int kThreads>
class BoardFeatures {
  static constexpr int kPooled = kPoolings * kChannels;
  static constexpr int kFours = kChannels / 4;
  static constexpr int kPoolers = kThreads / kFours;  // Threads that share the points for four channels.
  static_assert(kChannels <= kThreads);

 public:
  struct Shared {
    alignas(16) std::array<float, kChannels> results;
    std::array<float, kPooled + NetworkInput::kScalars> features;
    alignas(16) std::array<std::array<float, kChannels>, kPoolers> sums;
    alignas(16) std::array<std::array<float, kChannels>, kPoolers> maxima;
  };

  __device__ BoardFeatures(Shared& shared, const NetworkLaunch& launch, const NetworkInput& input)
      : shared_(shared), launch_(launch), points_(launch.size.points()), floats_(launch.floats) {
    if (thread() < NetworkInput::kScalars) shared.features[kPooled + thread()] = input.scalars[thread()];
    __syncthreads();
  }

  __device__ const float* biases() { return take(kChannels); }
  __device__ const float* stem_biases() {
    return has_context(0) ? dense<NetworkInput::kScalars>(&shared_.features[kPooled]) : biases();
  }
  // For a block's second layer, from the output of its first.
  template <class Source>
  __device__ __forceinline__ const float* closing_biases(int block, const Source& branch) {
    if (!has_context(block)) return biases();
    pool(branch);
    return dense<kPooled>(shared_.features.data());
  }

  template <class Source>
  __device__ __forceinline__ void write_output(const Source& trunk, NetworkOutput& output) {
    weigh_points(trunk, output.logits.data(), [](float sum) { return sum; });
    if (!launch_.has_value_head) return;
    weigh_points(trunk, output.ownership.data(), [](float sum) { return tanhf(sum); });
    write_scalars(trunk, output.scalars.data());
  }

 private:
  __device__ bool has_context(int block) const { return (launch_.has_context >> block & 1) != 0; }

  template <class Source, class Finish>
  __device__ __forceinline__ void weigh_points(const Source& source, float* target, Finish finish) {
    const auto* weights = reinterpret_cast<const float4*>(take(kChannels));
    for (int point = thread(); point < points_; point += kThreads) {
      float sum = 0;
      for (int four = 0; four < kFours; ++four) {
        const float4 values = widen(source.four(point, 4 * four));
        const float4 weight = weights[four];
        sum += values.x * weight.x + values.y * weight.y + values.z * weight.z + values.w * weight.w;
      }
      target[point] = finish(sum);
    }
  }

  template <class Source>
  __device__ __forceinline__ void write_scalars(const Source& source, float* target) {
    constexpr int kOutputs = NetworkOutput::kScalars;
    pool(source);
    const float* hidden = dense<kPooled + NetworkInput::kScalars>(shared_.features.data());
    if (thread() >= kOutputs) return;
    float sum = floats_[thread()];
#pragma unroll 16
    for (int i = 0; i < kChannels; ++i) sum += fmaxf(hidden[i], 0) * floats_[(1 + i) * kOutputs + thread()];
    target[thread()] = sum;
  }

  __device__ const float* take(int count) {
    floats_ += count;
    return floats_ - count;
  }

  template <class Source>
  __device__ __forceinline__ void pool(const Source& source) {
    const int pooler = thread() / kFours;
    const int channel = thread() % kFours * 4;
    if (pooler < kPoolers) {
      float4 sum{};
      float4 most{};  // Activations are never negative.
#pragma unroll 8
      for (int point = pooler; point < points_; point += kPoolers) {
        const float4 values = widen(source.four(point, channel));
        sum = {sum.x + values.x, sum.y + values.y, sum.z + values.z, sum.w + values.w};
        most = {fmaxf(most.x, values.x), fmaxf(most.y, values.y), fmaxf(most.z, values.z),
                fmaxf(most.w, values.w)};
      }
      *reinterpret_cast<float4*>(&shared_.sums[pooler][channel]) = sum;
      *reinterpret_cast<float4*>(&shared_.maxima[pooler][channel]) = most;
    }
    __syncthreads();
    if (thread() < kChannels) {
      float sum = 0;
      float most = 0;
      for (int i = 0; i < kPoolers; ++i) {
        sum += shared_.sums[i][thread()];
        most = fmaxf(most, shared_.maxima[i][thread()]);
      }
      const float mean = sum / static_cast<float>(points_);
      shared_.features[thread()] = mean;
      shared_.features[kChannels + thread()] = mean * launch_.size_feature;
      shared_.features[2 * kChannels + thread()] = most;
    }
    __syncthreads();
  }

  // The weights come from far away, so all threads share the inputs and keep many reads under way.
  template <int kInputs>
  __device__ const float* dense(const float* inputs) {
    const float* biases = take(kChannels);
    const auto* weights = reinterpret_cast<const float4*>(take(kInputs * kChannels));
    const int part = thread() / kFours;
    const int four = thread() % kFours;
    if (part < kPoolers) {
      float4 sum{};
#pragma unroll 8
      for (int i = part; i < kInputs; i += kPoolers) {
        const float4 weight = __ldg(weights + (i * kFours + four));
        sum = {sum.x + inputs[i] * weight.x, sum.y + inputs[i] * weight.y, sum.z + inputs[i] * weight.z,
               sum.w + inputs[i] * weight.w};
      }
      *reinterpret_cast<float4*>(&shared_.sums[part][4 * four]) = sum;
    }
    __syncthreads();
    if (thread() < kChannels) {
      float sum = biases[thread()];
      for (int i = 0; i < kPoolers; ++i) sum += shared_.sums[i][thread()];
      shared_.results[thread()] = sum;
    }
    __syncthreads();
    return shared_.results.data();
  }

  Shared& shared_;
  const NetworkLaunch& launch_;
  int points_;
  const float* floats_;
};

}  // namespace hayago::gpu::network
