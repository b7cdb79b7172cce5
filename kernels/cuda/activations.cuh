// A board's activations in half precision, and the block of threads that works on them.
#pragma once

#include "kernels/cuda/network_kernel.hpp"

namespace hayago::gpu::network {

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

__device__ __forceinline__ __half2 rectify(float low, float high) {
  return __floats2half2_rn(fmaxf(low, 0), fmaxf(high, 0));
}

// Eight of a point's input planes, as zeros and ones in half precision.
__device__ __forceinline__ uint4 spread_planes(std::uint32_t planes, int chunk) {
  constexpr std::uint32_t kOne = 0x3c00;
  const std::uint32_t bits = planes >> chunk * kChunkHalves;
  const auto pair = [&](int first) { return ((bits >> first & 1) | (bits >> (first + 1) & 1) << 16) * kOne; };
  return {pair(0), pair(2), pair(4), pair(6)};
}

}  // namespace hayago::gpu::network
