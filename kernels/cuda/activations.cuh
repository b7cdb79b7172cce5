// A board's activations in half precision, and the block of threads that works on them.
#pragma once

#include "kernels/cuda/network_kernel.hpp"

namespace hayago::gpu::network {

// Four warps. In a convolution they take two halves of a slice's points, times two halves of the outputs.
inline constexpr int kThreads = 4 * kWarpSize;
inline constexpr int kChunkHalves = 8;

__device__ __forceinline__ int thread() { return static_cast<int>(threadIdx.x); }
__device__ __forceinline__ int lane() { return thread() % kWarpSize; }
__device__ __forceinline__ int warp() { return thread() / kWarpSize; }

// Four channels of a point move as one access, which a pair of __half2 would not.
using FourHalves = uint2;

__device__ __forceinline__ float4 widen(FourHalves halves) {
  const auto half = [](std::uint32_t bits) { return __half2float(__ushort_as_half(bits & 0xffff)); };
  return {half(halves.x), half(halves.x >> 16), half(halves.y), half(halves.y >> 16)};
}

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

}  // namespace hayago::gpu::network
