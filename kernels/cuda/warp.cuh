// What the playouts ask of a warp, and of the compiler.
//
// The playouts are bound by instruction issue, and above all by the logic unit, which takes a warp's
// instruction only every other cycle. Multiplications, additions and dot products run on another. So the
// kernels use these in place of shifts and masks where they can, and keep the compiler from undoing that.
// The high half of a product is the exception: it costs more than a shift.
#pragma once

#include <cstdint>

#include "kernels/board/portability.hpp"

namespace hayago::gpu {

inline constexpr unsigned kAllLanes = 0xffffffffU;

// What the hardware allows. As a launch bound, it keeps registers from being the tighter limit.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
inline constexpr int kBlocksPerMultiprocessor = 32;
#elif __CUDA_ARCH__ == 890 || __CUDA_ARCH__ > 1000
inline constexpr int kBlocksPerMultiprocessor = 24;
#else
inline constexpr int kBlocksPerMultiprocessor = 16;
#endif

// A block is one warp.
HAYAGO_WARP int lane() { return static_cast<int>(threadIdx.x); }

HAYAGO_WARP std::uint32_t read_lane(std::uint32_t value, int source) {
  return __shfl_sync(kAllLanes, value, source);
}

// For a value that all lanes have, and that a branch depends on. Before Hopper the compiler does not trust a
// shuffle's result to be the same in all lanes, and would test for divergence ahead of every later one.
HAYAGO_WARP std::uint32_t agreed(std::uint32_t value) {
#if __CUDA_ARCH__ >= 900
  return value;
#else
  return __ballot_sync(kAllLanes, (value >> lane() & 1) != 0);
#endif
}

// A place in shared memory. Unlike a pointer it has 32 bits, and its arithmetic stays as it is written.
using Address = std::uint32_t;

HAYAGO_WARP Address address_of(const void* shared) {
  return static_cast<Address>(__cvta_generic_to_shared(shared));
}

template <class T>
HAYAGO_WARP T& at(Address address) {
  return *static_cast<T*>(__cvta_shared_to_generic(address));
}

// The same value, at no cost. The compiler works it out here, and does not merge that with what follows.
HAYAGO_WARP std::uint32_t as_computed(std::uint32_t value) {
  asm volatile("" : "+r"(value));
  return value;
}

// The same value, but opaque. The compiler keeps it in a register, where it would otherwise work it out from
// the lane's number again on every move.
HAYAGO_WARP std::uint32_t pinned(std::uint32_t value) { return read_lane(value, lane()); }

// Likewise for a value that all lanes have, which the compiler then no longer knows: no branch may depend on
// it, or every later shuffle gets a test for divergence. threadIdx.y is 0.
HAYAGO_WARP std::uint32_t pinned_constant(std::uint32_t value) { return pinned(value + threadIdx.y); }

// Likewise, but in one of the warp's uniform registers, of which there are plenty. gridDim.z is 1.
HAYAGO_WARP std::uint32_t pinned_uniform(std::uint32_t value) { return value * gridDim.z; }

template <class T>
HAYAGO_WARP T& pinned_for_all(T& shared) {
  return at<T>(pinned_uniform(address_of(&shared)));
}

// As `value << bits`, in one instruction that the compiler does not rearrange into several.
HAYAGO_WARP std::uint32_t shift_left(std::uint32_t value, int bits) {
  return __funnelshift_l(0, value, bits);
}

// As `a * b + c`, likewise.
HAYAGO_WARP std::uint32_t multiply_add(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  std::uint32_t result;
  asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
  return result;
}

// As `high - low - 1`, likewise.
HAYAGO_WARP std::uint32_t count_between(std::uint32_t low, std::uint32_t high) {
  std::uint32_t count;
  asm("{ .reg .u32 t; sub.u32 t, %1, %2; sub.u32 %0, t, 1; }" : "=r"(count) : "r"(high), "r"(low));
  return count;
}

// Byte i of the result is the byte of `high:low` that hex digit i of `places` names, from 0 to 7. Unlike
// __byte_perm, it spends no instruction on masking the digits.
HAYAGO_WARP std::uint32_t pick_bytes(std::uint32_t low, std::uint32_t high, std::uint32_t places) {
  std::uint32_t picked;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(places));
  return picked;
}

HAYAGO_WARP std::uint32_t warp_sum(std::uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(kAllLanes, value);
#else
  for (int step = 1; step < kWarpSize; step *= 2) value += __shfl_xor_sync(kAllLanes, value, step);
  return agreed(value);
#endif
}

HAYAGO_WARP std::uint32_t warp_min(std::uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(kAllLanes, value);
#else
  for (int step = 1; step < kWarpSize; step *= 2) value = min(value, __shfl_xor_sync(kAllLanes, value, step));
  return agreed(value);
#endif
}

// What sum_top_bytes_by_fours multiplies by. The caller pins it, since the product takes only registers.
inline constexpr std::uint32_t kTopByte = 1 << 24;

// Adds up the top bytes of each four lanes, as a matrix product where there are sure to be tensor cores.
HAYAGO_WARP std::uint32_t sum_top_bytes_by_fours(std::uint32_t value,
                                                 [[maybe_unused]] std::uint32_t top_byte) {
#if __CUDA_ARCH__ >= 800
  std::uint32_t sum;
  asm volatile("{ .reg .s32 t; mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, t}, {%1}, {%2}, {0, 0}; }"
               : "=r"(sum)
               : "r"(value), "r"(top_byte));
  return sum;
#else
  value /= kTopByte;
  value += __shfl_xor_sync(kAllLanes, value, 1);
  return value + __shfl_xor_sync(kAllLanes, value, 2);
#endif
}

// Inclusive. The shuffle's own predicate saves a comparison a step.
HAYAGO_WARP std::uint32_t prefix_sum(std::uint32_t value) {
#pragma unroll
  for (int step = 1; step < kWarpSize; step *= 2) {
    asm volatile(
        "{ .reg .u32 t; .reg .pred p; shfl.sync.up.b32 t|p, %0, %1, 0, 0xffffffff; @p add.u32 %0, %0, t; }"
        : "+r"(value)
        : "r"(step));
  }
  return value;
}

// The lane whose share of a prefix sum holds `pick`.
HAYAGO_WARP int lane_holding(std::uint32_t running, std::uint32_t pick) {
  return __popc(__ballot_sync(kAllLanes, running <= pick));
}

// The lanes before this one.
HAYAGO_WARP std::uint32_t earlier_lanes() {
  std::uint32_t lanes;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes));
  return lanes;
}

// Whether this lane is the first in a ballot.
HAYAGO_WARP bool is_first_of(std::uint32_t lanes) {
  std::uint32_t own;
  std::uint32_t so_far;
  asm("mov.u32 %0, %%lanemask_eq;" : "=r"(own));
  asm("mov.u32 %0, %%lanemask_le;" : "=r"(so_far));
  return ((lanes ^ own) & so_far) == 0;
}

// The bits must not all be 0.
HAYAGO_WARP int lowest_bit(std::uint32_t bits) {
  int place;
  asm("bfind.shiftamt.u32 %0, %1;" : "=r"(place) : "r"(__brev(bits)));
  return place;
}

}  // namespace hayago::gpu
