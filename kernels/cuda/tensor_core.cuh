// The warp-wide matrix instructions, which every card from compute capability 7.5 has.
//
// All lanes take part. Lane l has group l / 4 and place l % 4, and a word is two halves of one row.
#pragma once

#include <array>
#include <cstdint>

namespace hayago::gpu {

// 16 rows by 16 terms. A lane holds terms 2 * place and the next, of row `group` in `x` and of row
// `group + 8` in `y`; `z` and `w` hold the same eight terms on.
using LeftTile = uint4;

// 16 terms by 8 columns. A lane holds terms 2 * place and the next, of column `group`, in `x`; `y` holds the
// same eight terms on.
using RightTile = uint2;

// 16 rows by 8 columns. A lane holds columns 2 * place and the next, of row `group` in `x` and `y`, and of
// row `group + 8` in `z` and `w`.
using SumTile = float4;

// The same in half precision, with row `group` in `x` and row `group + 8` in `y`.
using HalfSumTile = uint2;

// Lane l points to the 16 aligned bytes in shared memory that hold row l % 16, from term 8 * (l / 16) on.
__device__ __forceinline__ LeftTile load_left_tile(const void* row) {
  LeftTile tile;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(tile.x), "=r"(tile.y), "=r"(tile.z), "=r"(tile.w)
               : "r"(static_cast<std::uint32_t>(__cvta_generic_to_shared(row)))
               : "memory");
  return tile;
}

// Lane l points to the 16 aligned bytes in shared memory that hold term l % 16, from column 8 * (l / 16) on.
__device__ __forceinline__ std::array<RightTile, 2> load_right_tiles(const void* term) {
  std::array<RightTile, 2> tiles;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(tiles[0].x), "=r"(tiles[0].y), "=r"(tiles[1].x), "=r"(tiles[1].y)
               : "r"(static_cast<std::uint32_t>(__cvta_generic_to_shared(term)))
               : "memory");
  return tiles;
}

__device__ __forceinline__ void multiply_add(SumTile& sum, LeftTile left, RightTile right) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
      "{%0, %1, %2, %3};"
      : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
      : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(right.x), "r"(right.y));
#else
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};\n"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, %2, %3};"
      : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
      : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(right.x), "r"(right.y));
#endif
}

// GeForce cards run this twice as fast.
__device__ __forceinline__ void multiply_add(HalfSumTile& sum, LeftTile left, RightTile right) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1};"
      : "+r"(sum.x), "+r"(sum.y)
      : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(right.x), "r"(right.y));
#else
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3}, {%6}, {%0, %1};\n"
      "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%4, %5}, {%7}, {%0, %1};"
      : "+r"(sum.x), "+r"(sum.y)
      : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(right.x), "r"(right.y));
#endif
}

}  // namespace hayago::gpu
