// Arithmetic on a chunk's eight channels, in single precision.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/cuda/activations.cuh"
#include "kernels/cuda/outside/launches.hpp"

namespace hayago::gpu::steps {

using network::lane;
using network::thread;
using network::warp;
using outside::Activation;

using Eight = std::array<float, kChunkChannels>;

inline constexpr float kLog2OfE = 1.442695041F;

__device__ __forceinline__ std::uint32_t pack(float low, float high) {
  const __half2 pair = __floats2half2_rn(low, high);
  return reinterpret_cast<const std::uint32_t&>(pair);
}
__device__ __forceinline__ Chunk pack(const Eight& x) {
  return {pack(x[0], x[1]), pack(x[2], x[3]), pack(x[4], x[5]), pack(x[6], x[7])};
}

__device__ __forceinline__ float2 unpack(std::uint32_t pair) {
  return __half22float2(reinterpret_cast<const __half2&>(pair));
}
__device__ __forceinline__ Eight unpack(Chunk chunk) {
  const std::array pairs{unpack(chunk.x), unpack(chunk.y), unpack(chunk.z), unpack(chunk.w)};
  return {pairs[0].x, pairs[0].y, pairs[1].x, pairs[1].y, pairs[2].x, pairs[2].y, pairs[3].x, pairs[3].y};
}

__device__ __forceinline__ Eight eight_of(const float* values, int chunk) {
  const float4* const first = reinterpret_cast<const float4*>(values) + 2 * chunk;
  const float4 low = first[0];
  const float4 high = first[1];
  return {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
}

// One instruction each, without the library's care for subnormal numbers.
__device__ __forceinline__ float quick_exp2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
__device__ __forceinline__ float quick_inverse(float x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

// The activations take and give stored values. These are ReLU, and none at all.
struct Floor {
  float lowest;

  __device__ __forceinline__ float operator()(float x) const { return fmaxf(x, lowest); }
};

// With e as exp(x), Mish is x - x / (1 + e + e * e / 2), and SiLU is the same without the last term.
struct Smooth {
  float square_weight;

  __device__ __forceinline__ float operator()(float x) const {
    const float e = quick_exp2(x * (kLog2OfE / kStoredScale));
    return fmaf(-x, quick_inverse(fmaf(e, fmaf(e, square_weight, 1), 1)), x);
  }
};

// Calls `use` with the function, so that its loops have no choice left to make.
template <class Use>
__device__ __forceinline__ void with_activation(Activation activation, Use use) {
  constexpr float kAlmostZero = 1e-30F;  // Zero times an infinite e would be no number.
  if (activation == Activation::kMish || activation == Activation::kSilu) {
    use(Smooth{activation == Activation::kMish ? 0.5F : kAlmostZero});
  } else {
    use(Floor{activation == Activation::kRelu ? 0 : -INFINITY});
  }
}

// A Finish, for one chunk.
struct ChunkFinish {
  Eight scales;
  Eight biases;

  template <class Activate>
  __device__ __forceinline__ Eight operator()(Eight x, Activate activate) const {
#pragma unroll
    for (int i = 0; i < kChunkChannels; ++i) x[i] = activate(fmaf(x[i], scales[i], biases[i]));
    return x;
  }
};

__device__ __forceinline__ ChunkFinish finish_of(const Finish& finish, int chunk) {
  return {eight_of(finish.scales, chunk), eight_of(finish.biases, chunk)};
}

template <class... Arguments>
cudaError_t launch_kernel(void (*kernel)(Arguments...), dim3 blocks, int threads, std::size_t shared_bytes,
                          cudaStream_t stream, const Arguments&... arguments) {
  const cudaLaunchConfig_t config{
      .gridDim = blocks, .blockDim = dim3(threads), .dynamicSmemBytes = shared_bytes, .stream = stream};
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

}  // namespace hayago::gpu::steps
