// A board's activations in half precision, and the block of threads that works on them.
#pragma once

#include "kernels/cuda/network_kernel.hpp"

namespace hayago::gpu::network {

// A block has a row of threads for each of its boards. Those beyond the batch's end repeat its last position.
__device__ __forceinline__ int board_in_batch() {
  return static_cast<int>(blockIdx.x * blockDim.y + threadIdx.y);
}
__device__ __forceinline__ int position(const NetworkLaunch& launch) {
  return min(board_in_batch(), launch.positions - 1);
}
__device__ __forceinline__ int thread() { return static_cast<int>(threadIdx.x); }
__device__ __forceinline__ int threads() { return static_cast<int>(blockDim.x); }
__device__ __forceinline__ int lane() { return thread() % kWarpSize; }
__device__ __forceinline__ int warp() { return thread() / kWarpSize; }

// A word holds two halves.
__device__ __forceinline__ __half2 as_halves(std::uint32_t word) {
  return reinterpret_cast<const __half2&>(word);
}
__device__ __forceinline__ std::uint32_t as_word(__half2 halves) {
  return reinterpret_cast<const std::uint32_t&>(halves);
}

// These work on both halves of each word.
__device__ __forceinline__ std::uint32_t plus(std::uint32_t a, std::uint32_t b) {
  return as_word(__hadd2(as_halves(a), as_halves(b)));
}
__device__ __forceinline__ std::uint32_t minus(std::uint32_t a, std::uint32_t b) {
  return as_word(__hsub2(as_halves(a), as_halves(b)));
}
__device__ __forceinline__ uint4 plus(uint4 a, uint4 b) {
  return {plus(a.x, b.x), plus(a.y, b.y), plus(a.z, b.z), plus(a.w, b.w)};
}
__device__ __forceinline__ uint4 minus(uint4 a, uint4 b) {
  return {minus(a.x, b.x), minus(a.y, b.y), minus(a.z, b.z), minus(a.w, b.w)};
}
// A negative half is also a negative integer.
__device__ __forceinline__ std::uint32_t rectified(std::uint32_t halves) { return __vmaxs2(halves, 0); }

__device__ __forceinline__ std::array<float, kChunkHalves> widen(uint4 chunk) {
  const auto low = [](std::uint32_t word) { return __low2float(as_halves(word)); };
  const auto high = [](std::uint32_t word) { return __high2float(as_halves(word)); };
  return {low(chunk.x), high(chunk.x), low(chunk.y), high(chunk.y),
          low(chunk.z), high(chunk.z), low(chunk.w), high(chunk.w)};
}

// Eight of a point's input planes, as zeros and ones in half precision.
__device__ __forceinline__ uint4 spread_planes(std::uint32_t planes, int chunk) {
  constexpr std::uint32_t kOne = 0x3c00;
  const std::uint32_t bits = planes >> chunk * kChunkHalves;
  const auto pair = [&](int first) { return ((bits >> first & 1) | (bits >> (first + 1) & 1) << 16) * kOne; };
  return {pair(0), pair(2), pair(4), pair(6)};
}

}  // namespace hayago::gpu::network
