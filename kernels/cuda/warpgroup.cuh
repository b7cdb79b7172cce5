// Hopper's matrix instructions, in which a warpgroup of four warps reads both factors from shared memory.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/board/portability.hpp"
#include "kernels/cuda/bulk_copy.cuh"

namespace hayago::gpu::warpgroup {

inline constexpr int kThreads = 4 * kWarpSize;
inline constexpr int kTileRows = 64;
inline constexpr int kTileColumns = 96;

// Each warp has 16 of the rows. Element i holds columns 8 * i to 8 * i + 7, laid out as a SumTile is.
using Sums = std::array<float4, kTileColumns / 8>;
using WideSums = std::array<float4, 128 / 8>;

// 16 terms of a factor's rows. The first eight of each row lie one after the other from `first` on, and the
// other eight `distance` chunks further. A factor may start at any row, which is what shifts a convolution.
__device__ __forceinline__ std::uint64_t describe_factor(const uint4* first, int distance) {
  constexpr std::uint64_t kChunksToNextEightRows = 8;
  return shared_address(first) / sizeof(uint4) | static_cast<std::uint64_t>(distance) << 16 |
         kChunksToNextEightRows << 32;
}

// Products run in the background. These two enclose a group of them.
__device__ __forceinline__ void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ __forceinline__ void end_products() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int kGroupsLeftRunning>
__device__ __forceinline__ void wait_for_products() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kGroupsLeftRunning) : "memory");
}

// Keeps the compiler from moving a use of the sums across this point.
template <std::size_t kCount>
__device__ __forceinline__ void pin(std::array<float4, kCount>& sums) {
#pragma unroll
  for (float4& sum : sums) asm volatile("" : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)::"memory");
}

#define HAYAGO_SUM(i) "+f"(sums[i].x), "+f"(sums[i].y), "+f"(sums[i].z), "+f"(sums[i].w)

// The rows of `right` are the columns of the product.
__device__ __forceinline__ void multiply_add(Sums& sums, std::uint64_t left, std::uint64_t right) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n96k16.f32.f16.f16 "
      "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47}, "
      "%48, %49, 1, 1, 1, 0, 0;"
      : HAYAGO_SUM(0), HAYAGO_SUM(1), HAYAGO_SUM(2), HAYAGO_SUM(3), HAYAGO_SUM(4), HAYAGO_SUM(5),
        HAYAGO_SUM(6), HAYAGO_SUM(7), HAYAGO_SUM(8), HAYAGO_SUM(9), HAYAGO_SUM(10), HAYAGO_SUM(11)
      : "l"(left), "l"(right));
}

__device__ __forceinline__ void multiply_add(WideSums& sums, std::uint64_t left, std::uint64_t right) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 "
      "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
      "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, "
      "%64, %65, 1, 1, 1, 0, 0;"
      : HAYAGO_SUM(0), HAYAGO_SUM(1), HAYAGO_SUM(2), HAYAGO_SUM(3), HAYAGO_SUM(4), HAYAGO_SUM(5),
        HAYAGO_SUM(6), HAYAGO_SUM(7), HAYAGO_SUM(8), HAYAGO_SUM(9), HAYAGO_SUM(10), HAYAGO_SUM(11),
        HAYAGO_SUM(12), HAYAGO_SUM(13), HAYAGO_SUM(14), HAYAGO_SUM(15)
      : "l"(left), "l"(right));
}

#undef HAYAGO_SUM

}  // namespace hayago::gpu::warpgroup
